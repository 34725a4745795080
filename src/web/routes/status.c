/* The server as a whole: /status, /healthz and /games. */
#include "games/registry.h"
#include "net/interfaces.h"
#include "web/match_json.h"
#include "web/routes/list.h"

#define UNHEALTHY_TEXT "results cannot be saved, so no match may start; the server's log says why"

typedef struct {
    Vitals vitals;
    Totals totals;
    gint64 uptime_s;
    guint live_count;
    GPtrArray *live;
} Status;

static void append_status_text(GString *out, const Site *site, const Status *status)
{
    gint64 minutes = status->uptime_s / 60;
    g_string_append_printf(out, "Noughts %s, up %" G_GINT64_FORMAT "h %02dm\n", PACKAGE_VERSION,
                           minutes / 60, (int)(minutes % 60));
    if (site->is_joinable) {
        Address address = first_reachable_address(&site->game_address);
        g_autofree char *where = address_format(&address);
        g_string_append_printf(out, "Join with: noughts play %s\n", where);
    }
    if (!status->vitals.healthy)
        g_string_append(out, "Trouble: " UNHEALTHY_TEXT "\n");

    g_autoptr(Table) table =
        table_new(">connections", ">live", ">played", ">first wins", ">second wins", ">ties", NULL);
    const guint64 numbers[] = {status->vitals.connections, status->live_count,
                               status->totals.played,      status->totals.first_wins,
                               status->totals.second_wins, status->totals.ties};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        table_add(table, "%" G_GUINT64_FORMAT, numbers[i]);
    table_render(table, g_string_append_c(out, '\n'));
    for (guint i = 0; i < status->live->len; i++)
        match_text_append(g_string_append_c(out, '\n'), status->live->pdata[i]);
    if (status->live_count > status->live->len)
        g_string_append(out, "\nMore: /matches?state=live&format=text\n");
}

static void put_join(JsonWriter *json, const Site *site)
{
    if (!site->is_joinable) {
        json_put_null(json, "join");
        return;
    }
    const Address *address = &site->game_address;
    json_open_object(json, "join");
    json_put_text(json, "host", *address->host ? address->host : NULL);
    json_put_text(json, "network_host", first_reachable_address(address).host);
    json_put_int(json, "port", address->port);
    json_close(json);
}

static void put_status(JsonWriter *json, const Site *site, const Status *status)
{
    json_put_text(json, "version", PACKAGE_VERSION);
    json_put_int(json, "uptime_s", status->uptime_s);
    json_put_bool(json, "healthy", status->vitals.healthy);
    put_join(json, site);
    json_put_int(json, "connections", status->vitals.connections);
    json_put_int(json, "played", (gint64)status->totals.played);
    json_put_int(json, "first_wins", (gint64)status->totals.first_wins);
    json_put_int(json, "second_wins", (gint64)status->totals.second_wins);
    json_put_int(json, "ties", (gint64)status->totals.ties);
    json_put_int(json, "aborted", (gint64)status->totals.aborted);
    json_put_int(json, "live_count", status->live_count);
    json_open_array(json, "live");
    for (guint i = 0; i < status->live->len; i++) {
        json_open_object(json, NULL);
        match_put_json(json, status->live->pdata[i], TRUE);
        json_close(json);
    }
    json_close(json);
}

gboolean route_status(Call *call, GError **error)
{
    Site *site = call->site;
    g_autoptr(GPtrArray) live =
        shelf_list(site->live, &(MatchFilter){0}, LIMIT_STATUS_LIVE_MATCHES);
    Status status = {.vitals = mailbox_vitals(site->mailbox),
                     .uptime_s = (g_get_monotonic_time() - site->started_at_us) / G_USEC_PER_SEC,
                     .live_count = shelf_size(site->live),
                     .live = live};
    if (!site->archive->totals(site->archive, &status.totals, error))
        return FALSE;
    if (call_wants_text(call))
        append_status_text(call->reply->body, site, &status);
    else
        put_status(call_json(call), site, &status);
    return TRUE;
}

gboolean route_health(Call *call, GError **error)
{
    if (!mailbox_vitals(call->site->mailbox).healthy)
        return problem(error, PROBLEM_UNAVAILABLE, UNHEALTHY_TEXT);
    if (call_wants_text(call))
        g_string_append(call->reply->body, "ok");
    else
        json_put_text(call_json(call), "status", "ok");
    return TRUE;
}

static GPtrArray *fetch_games(Site *site, const Query *query, guint most, GError **error)
{
    const GameRules *after = games_find(query->after);
    if (query->after[0] && !after) {
        problem(error, PROBLEM_BAD_PARAMETER, "after: expected one of %s", games_names());
        return NULL;
    }
    GPtrArray *games = g_ptr_array_new();
    for (size_t i = after ? games_index_of(after) + 1 : 0; i < games_count() && games->len < most;
         i++)
        g_ptr_array_add(games, (void *)games_at(i));
    return games;
}

static char *name_of(const void *game)
{
    return g_strdup(((const GameRules *)game)->name);
}

static void put_game(const Site *site, const Query *query, const void *item, JsonWriter *json)
{
    const GameRules *game = item;
    json_put_text(json, "name", game->name);
    json_put_text(json, "title", game->title);
    json_put_text(json, "summary", game->summary);
    json_put_text(json, "move_help", game->move_help);
    json_put_bool(json, "solved", game->is_solved);
}

static void fill_game_row(const Site *site, const Query *query, const void *item, Row *row)
{
    const GameRules *game = item;
    row_add(row, game->name);
    row_add(row, game->is_solved ? "true" : "false");
    row_add(row, game->summary);
}

gboolean route_games(Call *call, GError **error)
{
    static const char *const columns[] = {"name", "solved", "summary", NULL};
    static const ListKind kind = {.path = "/games",
                                  .key = "games",
                                  .cursor = "after",
                                  .columns = columns,
                                  .fetch = fetch_games,
                                  .cursor_after = name_of,
                                  .put_json = put_game,
                                  .fill_row = fill_game_row};
    return list_answer(call, &kind, error);
}
