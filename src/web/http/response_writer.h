/* Has libsoup turn one response into bytes: the status line, the headers and any chunks. It works
 * in memory, because on a socket libsoup leaks descriptors, never times out and bounds nothing. */
#pragma once

#include "web/http/response.h"

typedef struct ResponseWriter ResponseWriter;

typedef struct {
    guint status;
    gboolean is_head; /* The response to HEAD has no body. */
    gboolean is_http_1_0;
} ResponseOptions;

/* Appends the head, and the body unless that is a stream. The context is for writers alone, which
 * run it only inside their own calls. */
ResponseWriter *response_writer_new(GMainContext *context, const HttpResponse *response,
                                    ResponseOptions options, GString *out);
void response_writer_free(ResponseWriter *writer);

/* Appends a piece of a download. An empty piece ends it. */
void response_writer_add(ResponseWriter *writer, const GString *piece, GString *out);

/* The whole response that accepts a WebSocket. libsoup writes one only by keeping the socket. */
char *response_for_upgrade(const char *websocket_key);
