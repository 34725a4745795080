/* The routes of the HTTP API, and what they are given. */
#pragma once

#include "base/json_writer.h"
#include "web/http/http_error.h"
#include "web/routes/query.h"
#include "web/state.h"

/* An HttpHandler, whose data is the WebState. */
gboolean router_answer(void *state, const HttpRequest *request, HttpResponse *reply,
                       GError **error);

/* What a route needs to answer one request. */
typedef struct {
    WebState *state;
    const HttpRequest *request;
    const char *path_argument; /* What stands for the route's "*", decoded. */
    Query query;
    HttpResponse *reply;
    JsonWriter *json; /* NULL until route_json(). */
} RouteContext;

/* Whether the caller asked for text. If so, the reply's type says that too. */
gboolean route_wants_text(RouteContext *context);

/* The reply's object, open. It is closed when the route returns. */
JsonWriter *route_json(RouteContext *context);

/* The players, the board and how the match stands, for a terminal. */
void match_text_append(GString *out, const Match *match);

/* The match that the path names. An unknown one is an error. */
Match *route_find_match(RouteContext *context, GError **error);

/* The player that the path names. An unknown one is an error. */
PlayerRecord *route_find_player(RouteContext *context, GError **error);

/* Whether this client may play. If not, the error tells it why. */
gboolean route_check_play(const RouteContext *context, GError **error);

gboolean route_root(RouteContext *context, GError **error);
gboolean route_page_file(RouteContext *context, GError **error);
gboolean route_schema(RouteContext *context, GError **error);
gboolean route_status(RouteContext *context, GError **error);
gboolean route_health(RouteContext *context, GError **error);
gboolean route_play(RouteContext *context, GError **error);
gboolean route_games(RouteContext *context, GError **error);
gboolean route_metrics(RouteContext *context, GError **error);
gboolean route_matches(RouteContext *context, GError **error);
gboolean route_match(RouteContext *context, GError **error);
gboolean route_replay(RouteContext *context, GError **error);
gboolean route_review(RouteContext *context, GError **error);
gboolean route_events(RouteContext *context, GError **error);
gboolean route_players(RouteContext *context, GError **error);
gboolean route_player(RouteContext *context, GError **error);
gboolean route_ratings(RouteContext *context, GError **error);
gboolean route_series(RouteContext *context, GError **error);
gboolean route_leaderboard(RouteContext *context, GError **error);
gboolean route_tournaments(RouteContext *context, GError **error);
gboolean route_tournament(RouteContext *context, GError **error);
