/* The HTTP port. Each connection serves one request, within limits of size, time and number. */
#pragma once

#include "web/http/request.h"
#include "web/http/response.h"
#include "web/http/scheduler.h"

typedef struct HttpServer HttpServer;

typedef struct {
    /* Fills in the response. If it fails, the error becomes the response. */
    gboolean (*answer)(void *data, const HttpRequest *request, HttpResponse *response,
                       GError **error);
    /* Optional: whether the request costs so little that it need not wait its turn. */
    gboolean (*is_urgent)(const HttpRequest *request);
    /* Takes the socket once an upgrade has been sent. Only needed if answer() grants any. */
    void (*upgraded)(void *data, int fd, const struct sockaddr_storage *client);
    IsBusyFunc is_busy; /* Optional. */
} HttpHandler;

/* Takes the listening socket, even when it fails. */
HttpServer *http_server_new(Reactor *reactor, int fd, guint max_connections,
                            const HttpHandler *handler, void *data, GError **error);
void http_server_free(HttpServer *server);

/* Gives each request that was postponed another turn. */
void http_server_retry_postponed(HttpServer *server);

guint http_server_connections(const HttpServer *server);
