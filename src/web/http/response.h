/* What a route answers with. */
#pragma once

#include "base/timers.h"

#define TYPE_JSON "application/json"
#define TYPE_TEXT "text/plain; charset=utf-8"

typedef struct HttpStream HttpStream;
typedef struct HttpConnection HttpConnection;

/* A body that is made while it is sent. Must be the first member of its owner. A download sets
 * next(), and a feed sets attach() and take(). */
struct HttpStream {
    /* Appends the next piece, or nothing at the end. Called when the last piece has been sent. */
    gboolean (*next)(HttpStream *stream, GString *piece, GError **error);
    /* From this call until free(), the stream may make the two calls below. */
    void (*attach)(HttpStream *stream, HttpConnection *client);
    /* Appends what the feed has, and stops once the piece is that long. Called likewise. */
    void (*take)(HttpStream *stream, GString *piece, gsize enough);
    void (*free)(HttpStream *stream);
};

/* The feed has something to take again. */
void http_feed_wake(HttpConnection *client);
/* Closes the connection and frees the stream, in the reactor's next turn. */
void http_feed_drop(HttpConnection *client);

typedef struct {
    const char *content_type;
    GString *body;
    HttpStream *stream;    /* If set, it replaces the body. */
    const char *csv_name;  /* The name that a browser saves it under, without ".csv"; or NULL. */
    gboolean is_upgrade;   /* To the WebSocket that the request asked for. The rest is unused. */
    gboolean is_postponed; /* Nothing is sent: http_server_retry_postponed() asks again. */
} HttpResponse;
