/* The HTTP port's sockets. Each serves one request, within bounds of size, time and number. */
#pragma once

#include "web/http/exchange.h"

typedef struct HttpServer HttpServer;

/* Takes the listening socket, even when it fails. */
HttpServer *http_server_new(Reactor *reactor, int fd, guint max_connections, Http *http,
                            GError **error);
void http_server_free(HttpServer *http_server);

guint http_server_connections(const HttpServer *http_server);
