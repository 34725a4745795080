#include "web/routes/routes.h"

#include "base/text.h"

#include <string.h>

#define PARAMETERS_OF_LIST (PARAMETER_FORMAT | PARAMETER_LIMIT)

typedef struct {
    const char *path; /* A "*" stands for one segment. */
    gboolean (*answer)(RouteContext *context, GError **error);
    guint parameters;
} Route;

/* Browsers, probes and scrapers add parameters of their own, so their routes ignore those. */
static const Route routes[] = {
    {"/", route_root, PARAMETER_FORMAT | PARAMETER_OTHERS},
    {"/page/*", route_page_file, PARAMETER_OTHERS},
    {"/openapi.json", route_schema, PARAMETER_OTHERS},
    {"/metrics", route_metrics, PARAMETER_OTHERS},
    {"/healthz", route_health, PARAMETER_FORMAT | PARAMETER_OTHERS},
    {"/status", route_status, PARAMETER_FORMAT},
    {"/play", route_play, PARAMETER_OTHERS},
    {"/games", route_games, PARAMETERS_OF_LIST | PARAMETER_AFTER},
    {"/matches", route_matches,
     PARAMETERS_OF_LIST | PARAMETER_STATE | PARAMETER_PLAYER | PARAMETER_GAME | PARAMETER_SINCE |
         PARAMETER_UNTIL | PARAMETER_BEFORE | PARAMETER_ORDER},
    {"/matches/*", route_match, PARAMETER_FORMAT},
    {"/matches/*/replay", route_replay, PARAMETER_FORMAT},
    {"/matches/*/review", route_review, PARAMETER_FORMAT},
    {"/players", route_players, PARAMETERS_OF_LIST | PARAMETER_AFTER | PARAMETER_SEARCH},
    {"/players/*", route_player, PARAMETER_FORMAT},
    {"/players/*/ratings", route_ratings, PARAMETER_FORMAT | PARAMETER_GAME},
    {"/players/*/series", route_series, PARAMETERS_OF_LIST | PARAMETER_BEFORE},
    {"/leaderboard", route_leaderboard, PARAMETERS_OF_LIST | PARAMETER_GAME | PARAMETER_AFTER_RANK},
    {"/tournaments", route_tournaments, PARAMETERS_OF_LIST | PARAMETER_AFTER_TOURNAMENT},
    {"/tournaments/*", route_tournament, PARAMETER_FORMAT | PARAMETER_ROUND},
    {"/events", route_events, PARAMETER_MATCH | PARAMETER_PLAYER | PARAMETER_GAME},
};

/* Sets the argument, if the pattern has a "*" and the path matches. A last "/" is ignored. */
static gboolean path_matches(const char *pattern, const char *path, char **path_argument)
{
    const char *star = strchr(pattern, '*');
    size_t n_fixed = star ? (size_t)(star - pattern) : strlen(pattern);
    if (strncmp(pattern, path, n_fixed) != 0)
        return FALSE;
    const char *rest = path + n_fixed;
    if (!star)
        return !*rest || strcmp(rest, "/") == 0;
    const char *end = rest + strcspn(rest, "/");
    if (end == rest || !path_matches(star + 1, end, path_argument))
        return FALSE;
    *path_argument = g_uri_unescape_segment(rest, end, NULL);
    return *path_argument != NULL;
}

gboolean router_answer(void *state, const HttpRequest *request, HttpResponse *reply, GError **error)
{
    if (!access_check_host(&((WebState *)state)->access, request, error))
        return FALSE;
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        return http_fail(error, HTTP_ERROR_METHOD_NOT_ALLOWED,
                         "this API is read-only: use GET or HEAD");
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autofree char *path_argument = NULL;
        if (!path_matches(routes[i].path, request->path, &path_argument))
            continue;
        web_state_refresh(state);
        RouteContext context = {
            .state = state, .request = request, .path_argument = path_argument, .reply = reply};
        gboolean is_answered =
            query_parse(request->query, routes[i].parameters, &context.query, error) &&
            routes[i].answer(&context, error);
        g_autoptr(JsonWriter) json = context.json;
        if (json && is_answered)
            json_end(json);
        return is_answered;
    }
    g_autofree char *quoted = text_quote(request->path, -1);
    return http_fail(error, HTTP_ERROR_NOT_FOUND, "there is no route %s; /openapi.json lists them",
                     quoted);
}

gboolean route_wants_text(RouteContext *context)
{
    if (context->query.format == FORMAT_TEXT)
        context->reply->content_type = TYPE_TEXT;
    return context->query.format == FORMAT_TEXT;
}

JsonWriter *route_json(RouteContext *context)
{
    if (!context->json)
        context->json = json_begin(context->reply->body);
    return context->json;
}
