#include "web/routes/site.h"

#include "base/text.h"
#include "games/registry.h"

#include <string.h>

#define PARAMETERS_OF_LIST (PARAMETER_FORMAT | PARAMETER_LIMIT)

typedef struct {
    const char *path; /* A "*" stands for one segment. */
    gboolean (*answer)(Call *call, GError **error);
    guint parameters;
} Route;

/* Browsers, probes and scrapers add parameters of their own, so their routes ignore those. */
static const Route routes[] = {
    {"/", route_front, PARAMETER_FORMAT | PARAMETER_OTHERS},
    {"/page/*", route_page_file, PARAMETER_OTHERS},
    {"/openapi.json", route_schema, PARAMETER_OTHERS},
    {"/metrics", route_metrics, PARAMETER_OTHERS},
    {"/healthz", route_health, PARAMETER_FORMAT | PARAMETER_OTHERS},
    {"/status", route_status, PARAMETER_FORMAT},
    {"/games", route_games, PARAMETERS_OF_LIST | PARAMETER_AFTER},
    {"/matches", route_matches,
     PARAMETERS_OF_LIST | PARAMETER_STATE | PARAMETER_PLAYER | PARAMETER_GAME | PARAMETER_SINCE |
         PARAMETER_UNTIL | PARAMETER_BEFORE},
    {"/matches/*", route_match, PARAMETER_FORMAT},
    {"/matches/*/replay", route_replay, PARAMETER_FORMAT},
    {"/matches/*/review", route_review, PARAMETER_FORMAT},
    {"/players", route_players, PARAMETERS_OF_LIST | PARAMETER_AFTER},
    {"/players/*", route_player, PARAMETER_FORMAT},
    {"/players/*/ratings", route_ratings, PARAMETER_FORMAT | PARAMETER_GAME},
    {"/leaderboard", route_leaderboard, PARAMETERS_OF_LIST | PARAMETER_GAME | PARAMETER_AFTER_RANK},
    {"/events", route_events, PARAMETER_MATCH | PARAMETER_PLAYER | PARAMETER_GAME},
};

static void read_letter(void *data, const Letter *letter)
{
    Site *site = data;
    const Match *match = &letter->match;
    GameCounts *counts = &site->counts[games_index_of(match->board.rules)];
    const Match *known = shelf_find(site->live, match->id);
    counts->moves += MAX(match->board.n_moves - (known ? known->board.n_moves : 0), 0);
    counts->live += known == NULL;
    if (letter->change == MATCH_RECORDED) {
        counts->live--;
        counts->ended[match->reason]++;
        shelf_remove(site->live, match->id);
        site->archive->add(site->archive, match);
    } else {
        shelf_put(site->live, match);
    }
    feeds_publish(site->feeds, match, letter->change);
}

gboolean site_collect_mail(Site *site)
{
    return mailbox_collect(site->mailbox, read_letter, site) > 0;
}

gboolean site_is_live(const Site *site, const Match *match)
{
    return shelf_find(site->live, match->id) != NULL;
}

Match *site_find_match(Site *site, guint64 id, GError **error)
{
    const Match *live = shelf_find(site->live, id);
    if (live)
        return match_copy(live);
    g_autoptr(GError) cause = NULL;
    Match *match = site->archive->match(site->archive, id, &cause);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!match)
        problem(error, PROBLEM_NOT_FOUND, "there is no match %" G_GUINT64_FORMAT "%s", id,
                site->archive->is_stored ? "" : " among the recent ones that this server keeps");
    return match;
}

/* Sets the subject, if the pattern has one and the path fits. A last "/" makes no difference. */
static gboolean fits(const char *pattern, const char *path, char **subject)
{
    const char *star = strchr(pattern, '*');
    size_t n_fixed = star ? (size_t)(star - pattern) : strlen(pattern);
    if (strncmp(pattern, path, n_fixed) != 0)
        return FALSE;
    const char *rest = path + n_fixed;
    if (!star)
        return !*rest || strcmp(rest, "/") == 0;
    const char *end = rest + strcspn(rest, "/");
    if (end == rest || !fits(star + 1, end, subject))
        return FALSE;
    *subject = g_uri_unescape_segment(rest, end, NULL);
    return *subject != NULL;
}

gboolean site_answer(void *site, const HttpRequest *request, HttpResponse *reply, GError **error)
{
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        return problem(error, PROBLEM_METHOD, "this API is read-only: use GET or HEAD");
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autofree char *subject = NULL;
        if (!fits(routes[i].path, request->path, &subject))
            continue;
        site_collect_mail(site);
        Call call = {.site = site, .request = request, .subject = subject, .reply = reply};
        gboolean is_answered =
            query_parse(request->query, routes[i].parameters, &call.query, error) &&
            routes[i].answer(&call, error);
        g_autoptr(JsonWriter) json = call.json;
        if (json && is_answered)
            json_end(json);
        return is_answered;
    }
    g_autofree char *quoted = text_quote(request->path, -1);
    return problem(error, PROBLEM_NOT_FOUND, "there is no route %s; /openapi.json lists them",
                   quoted);
}

gboolean call_wants_text(Call *call)
{
    if (call->query.format == FORMAT_TEXT)
        call->reply->content_type = TYPE_TEXT;
    return call->query.format == FORMAT_TEXT;
}

JsonWriter *call_json(Call *call)
{
    if (!call->json)
        call->json = json_begin(call->reply->body);
    return call->json;
}
