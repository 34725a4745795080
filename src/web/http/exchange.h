/* One HTTP exchange as bytes in and bytes out. libsoup reads the request and writes the reply, but
 * in memory: given a socket it leaks descriptors, never times out, and buffers without limit. */
#pragma once

#include "net/connection.h"

#define TYPE_JSON "application/json"
#define TYPE_TEXT "text/plain; charset=utf-8"

typedef struct {
    const char *method;
    const char *path;  /* Both still percent-encoded. */
    const char *query; /* Empty if there is none. */
    gboolean wants_html;
} HttpRequest;

typedef struct HttpStream HttpStream;

/* A body that is made as it is sent. Opens the struct of its owner, and has one of next and
 * attach. */
struct HttpStream {
    /* Appends the next piece, or nothing at the end. Called when the last one has been sent. */
    gboolean (*next)(HttpStream *stream, GString *piece, GError **error);
    /* From now until free(), the stream writes to the connection whenever it likes. */
    void (*attach)(HttpStream *stream, Connection *connection);
    void (*free)(HttpStream *stream);
};

typedef struct {
    const char *content_type;
    GString *body;
    HttpStream *stream;   /* Instead of the body. */
    const char *csv_name; /* To save it under, or NULL. */
} HttpResponse;

/* An error becomes the reply: see problem.h. */
typedef gboolean (*HttpHandler)(void *data, const HttpRequest *request, HttpResponse *reply,
                                GError **error);

typedef struct {
    GBytes *bytes;
    HttpStream *stream;  /* To follow the bytes, or NULL. */
    gboolean is_chunked; /* The stream's pieces need HTTP/1.1's framing. */
} Response;

typedef struct Http Http;

Http *http_new(HttpHandler handler, void *data);
void http_free(Http *http);

/* The head is a request up to its blank line. */
Response http_respond(Http *http, GBytes *head);

/* A whole response, for a request that libsoup does not get to answer. */
GBytes *http_refusal(const GError *error);
