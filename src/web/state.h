/* What the routes answer from. Only the web thread uses it, except for the update queue. */
#pragma once

#include "store/tournaments.h"
#include "web/access.h"
#include "web/http/http_server.h"
#include "web/live/feeds.h"
#include "web/live/match_table.h"
#include "web/live/update_queue.h"
#include "web/reviews.h"

/* Of one game, since the server started. */
typedef struct {
    guint64 live;
    guint64 moves;
    guint64 ended[N_REASONS];
} GameCounts;

typedef struct {
    UpdateQueue *updates;
    MatchTable *live;
    MatchTable *unrecorded; /* Finished and announced, but not known to be in the store. */
    Reader *reader;
    gboolean is_store_temporary;
    TournamentCache tournament;
    Feeds *feeds;
    HttpServer *http_server;
    Reviews *reviews;
    GameCounts *counts; /* In the order of the list of games. */
    guint max_feeds;
    gint64 started_at_us; /* On the monotonic clock. */
    gboolean is_joinable;
    Address game_address;
    WebAccess access;
} WebState;

/* Applies the updates that the game loop has queued. Returns whether there were any. */
gboolean web_state_refresh(WebState *state);

/* A match is live until its result is announced. */
gboolean web_state_is_live(const WebState *state, const Match *match);

/* Live or finished. An unknown id is an error. */
Match *web_state_find_match(WebState *state, guint64 id, GError **error);

/* Of the store and the unrecorded matches together. */
gboolean web_state_totals(WebState *state, Totals *totals, GError **error);
