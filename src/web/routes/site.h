/* What the routes answer from, and the routes themselves. All of it belongs to the web thread. */
#pragma once

#include "ai/solver.h"
#include "base/json_writer.h"
#include "web/archive.h"
#include "web/http/http_server.h"
#include "web/http/problem.h"
#include "web/live/feeds.h"
#include "web/live/mailbox.h"
#include "web/live/match_table.h"

/* Of one game, since the server started. */
typedef struct {
    guint64 live;
    guint64 moves;
    guint64 ended[N_REASONS];
} GameCounts;

typedef struct {
    Mailbox *mailbox;
    Shelf *live;
    Archive *archive;
    Feeds *feeds;
    HttpServer *http_server;
    Solver *solver;
    GameCounts *counts; /* In the order of the list of games. */
    guint max_feeds;
    gint64 started_at_us; /* On the monotonic clock. */
    gboolean is_joinable;
    Address game_address;
} Site;

/* Brings the site up to date with the game loop. Returns whether there was any news. */
gboolean site_collect_mail(Site *site);

/* A match is live until its result is in the archive. */
gboolean site_is_live(const Site *site, const Match *match);

/* Live or finished. An unknown id is an error. */
Match *site_find_match(Site *site, guint64 id, GError **error);

/* An HttpHandler. */
gboolean site_answer(void *site, const HttpRequest *request, HttpResponse *reply, GError **error);

/* One request, routed. */
typedef struct {
    Site *site;
    const HttpRequest *request;
    const char *subject; /* What stands for the route's "*", decoded. */
    Query query;
    HttpResponse *reply;
    JsonWriter *json; /* NULL until call_json(). */
} Call;

/* Whether the caller asked for text. If so, the reply's type says that too. */
gboolean call_wants_text(Call *call);

/* The reply's object, open. It is closed when the route returns. */
JsonWriter *call_json(Call *call);

/* The players, the board and how the match stands, for a terminal. */
void match_text_append(GString *out, const Match *match);

gboolean route_front(Call *call, GError **error);
gboolean route_page_file(Call *call, GError **error);
gboolean route_schema(Call *call, GError **error);
gboolean route_status(Call *call, GError **error);
gboolean route_health(Call *call, GError **error);
gboolean route_games(Call *call, GError **error);
gboolean route_metrics(Call *call, GError **error);
gboolean route_matches(Call *call, GError **error);
gboolean route_match(Call *call, GError **error);
gboolean route_replay(Call *call, GError **error);
gboolean route_review(Call *call, GError **error);
gboolean route_events(Call *call, GError **error);
gboolean route_players(Call *call, GError **error);
gboolean route_player(Call *call, GError **error);
gboolean route_ratings(Call *call, GError **error);
gboolean route_leaderboard(Call *call, GError **error);
