/* The HTTP endpoint, on a thread of its own. The calls here are for the game loop: they hand over
 * copies and never wait. A request sees all that was handed over before it arrived. */
#pragma once

#include "base/address.h"
#include "model/refusal.h"
#include "store/store.h"
#include "web/access.h"

typedef struct Web Web;

#define HISTOGRAM_BUCKETS 8

/* Durations, counted under the bounds 100 us, 1 ms, 10 ms ... and a last one without bound. */
typedef struct {
    guint64 counts[HISTOGRAM_BUCKETS]; /* Each duration counts in one bucket only. */
    gint64 total_us;
} Histogram;

static inline void histogram_add(Histogram *histogram, gint64 us)
{
    int bucket = 0;
    for (gint64 bound = 100; us > bound && bucket < HISTOGRAM_BUCKETS - 1; bound *= 10)
        bucket++;
    histogram->counts[bucket]++;
    histogram->total_us += us;
}

/* What only the game loop knows. */
typedef struct {
    gboolean healthy; /* Results reach the disk. */
    gboolean draining;
    guint connections;
    guint64 connections_accepted;
    guint house_searches;
    guint64 hurried_matches;
    guint64 refusals[N_REFUSALS];
    Histogram loop_delay;
    Histogram commit_time;
} ServerMetrics;

/* A WebSocket whose handshake is over. */
typedef struct {
    int fd;
    struct sockaddr_storage client;
} BrowserSocket;

typedef struct {
    int listen_fd; /* Taken, even on failure. */
    Store *store;  /* The web opens a reader of it, which lasts even if the store is closed. */
    gboolean is_store_temporary;
    const Address *game_address; /* Where players join; NULL if they cannot, as in an arena. */
    guint max_connections;
    WebAccess access;
    /* Needed with a game_address. It is called on the web thread, and takes the socket. */
    void (*take_browser)(void *data, const BrowserSocket *socket);
    void *browser_data;
} WebSettings;

Web *web_start(const WebSettings *settings, GError **error);
void web_stop(Web *web);

/* For the requests to come. Browsers that are playing stay. */
void web_set_access(Web *web, const WebAccess *access);

/* A match is live until MATCH_RECORDED or MATCH_UNRECORDED. */
void web_match_changed(Web *web, const Match *match, MatchChange change);

/* Cheap enough for every turn of the loop. Until the first call, all is healthy. */
void web_set_metrics(Web *web, const ServerMetrics *metrics);
