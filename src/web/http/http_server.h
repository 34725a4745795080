/* The HTTP port. Each connection serves one request, within limits of size, time and number. */
#pragma once

#include "web/http/request.h"
#include "web/http/response.h"

typedef struct HttpServer HttpServer;

/* Fills in the response. If it fails, the error becomes the response. */
typedef gboolean (*HttpHandler)(void *data, const HttpRequest *request, HttpResponse *response,
                                GError **error);

/* Takes the listening socket, even when it fails. */
HttpServer *http_server_new(Reactor *reactor, int fd, guint max_connections, HttpHandler handler,
                            void *data, GError **error);
void http_server_free(HttpServer *server);

guint http_server_connections(const HttpServer *server);
