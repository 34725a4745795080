/* Reads the head of an HTTP request: its first line and its headers. */
#pragma once

#include <glib.h>
#include <sys/socket.h>

typedef struct {
    char *method;
    char *path;  /* As it was sent, so still percent-encoded. */
    char *query; /* Also percent-encoded. Empty if there is none. */
    char *host;  /* Of the Host header, without its port; or NULL. */
    int port;    /* -1 if that header gives none. */
    char *origin;
    char *websocket_key; /* NULL unless it properly asks to become a WebSocket. */
    /* The socket's two ends, set before parsing. Behind a proxy on this machine, the client then
     * becomes the one that the proxy names, or AF_UNSPEC if that is no address. */
    struct sockaddr_storage client;
    struct sockaddr_storage server;
    gboolean is_encrypted; /* Between the client and that proxy. */
    gboolean wants_html;
    gboolean is_http_1_0;
} HttpRequest;

/* Fails if no route may see the request. Clear the request in either case. */
gboolean http_request_parse(HttpRequest *request, const char *head, gsize length, GError **error);
void http_request_clear(HttpRequest *request);
