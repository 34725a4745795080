/* Reads the head of an HTTP request: its first line and its headers. */
#pragma once

#include <glib.h>

typedef struct {
    char *method;
    char *path;  /* As it was sent, so still percent-encoded. */
    char *query; /* Also percent-encoded. Empty if there is none. */
    gboolean wants_html;
    gboolean is_http_1_0;
} HttpRequest;

/* Fails if no route may see the request. Clear the request in either case. */
gboolean http_request_parse(HttpRequest *request, const char *head, gsize length, GError **error);
void http_request_clear(HttpRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpRequest, http_request_clear)
