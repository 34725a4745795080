/* What a route answers with. */
#pragma once

#include "net/connection.h"

#define TYPE_JSON "application/json"
#define TYPE_TEXT "text/plain; charset=utf-8"

typedef struct HttpStream HttpStream;

/* A body that is made while it is sent. Must be the first member of its owner. A download sets
 * next(), and a feed sets attach(). */
struct HttpStream {
    /* Appends the next piece, or nothing at the end. Called when the last piece has been sent. */
    gboolean (*next)(HttpStream *stream, GString *piece, GError **error);
    /* From this call until free(), the stream may write to the connection at any time. */
    void (*attach)(HttpStream *stream, Connection *connection);
    void (*free)(HttpStream *stream);
};

typedef struct {
    const char *content_type;
    GString *body;
    HttpStream *stream;   /* If set, it replaces the body. */
    const char *csv_name; /* The name that a browser saves it under, without ".csv"; or NULL. */
} HttpResponse;
