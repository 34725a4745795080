/* The server as a whole: /status and /healthz. */
#include "base/table.h"
#include "model/level.h"
#include "net/interfaces.h"
#include "web/match_json.h"
#include "web/routes/routes.h"

#define UNHEALTHY_TEXT "results cannot be saved, so no match may start; the server's log says why"

typedef struct {
    ServerMetrics metrics;
    Totals totals;
    gint64 uptime_s;
    guint live_count;
    GPtrArray *live;
    const char *play_refusal;
} StatusSnapshot;

static void append_status_text(GString *out, const WebState *state, const StatusSnapshot *status)
{
    gint64 minutes = status->uptime_s / 60;
    g_string_append_printf(out, "Noughts %s, up %" G_GINT64_FORMAT "h %02dm\n", PACKAGE_VERSION,
                           minutes / 60, (int)(minutes % 60));
    if (state->is_joinable) {
        Address address = first_reachable_address(&state->game_address);
        g_autofree char *where = address_format(&address);
        g_string_append_printf(out, "Join with: noughts play %s\n", where);
    }
    if (!status->metrics.healthy)
        g_string_append(out, "Trouble: " UNHEALTHY_TEXT "\n");
    if (status->metrics.draining)
        g_string_append(out, "Draining: the server is about to stop, so no new match can start\n");

    g_autoptr(Table) table =
        table_new(">connections", ">live", ">played", ">first wins", ">second wins", ">ties", NULL);
    const guint64 numbers[] = {status->metrics.connections, status->live_count,
                               status->totals.played,       status->totals.first_wins,
                               status->totals.second_wins,  status->totals.ties};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        table_add(table, "%" G_GUINT64_FORMAT, numbers[i]);
    table_render(table, g_string_append_c(out, '\n'));
    for (guint i = 0; i < status->live->len; i++)
        match_text_append(g_string_append_c(out, '\n'), status->live->pdata[i]);
    if (status->live_count > status->live->len)
        g_string_append(out, "\nMore: /matches?state=live&format=text\n");
}

static void put_join(JsonWriter *json, const WebState *state)
{
    if (!state->is_joinable) {
        json_put_null(json, "join");
        return;
    }
    const Address *address = &state->game_address;
    json_open_object(json, "join");
    json_put_text(json, "host", *address->host ? address->host : NULL);
    json_put_text(json, "network_host", first_reachable_address(address).host);
    json_put_int(json, "port", address->port);
    json_close(json);
}

static void put_status(JsonWriter *json, const WebState *state, const StatusSnapshot *status)
{
    json_put_text(json, "version", PACKAGE_VERSION);
    json_put_int(json, "uptime_s", status->uptime_s);
    json_put_bool(json, "healthy", status->metrics.healthy);
    json_put_bool(json, "draining", status->metrics.draining);
    put_join(json, state);
    json_put_text(json, "play_refusal", status->play_refusal);
    json_open_array(json, "levels");
    for (Level level = 0; level <= LEVEL_BEST; level++)
        json_put_text(json, NULL, level_name(level));
    json_close(json);
    json_put_int(json, "connections", status->metrics.connections);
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

gboolean route_status(RouteContext *context, GError **error)
{
    WebState *state = context->state;
    g_autoptr(GPtrArray) live =
        match_table_list(state->live, &(MatchFilter){0}, LIMIT_STATUS_LIVE_MATCHES);
    StatusSnapshot status = {.metrics = update_queue_metrics(state->updates),
                             .uptime_s =
                                 (g_get_monotonic_time() - state->started_at_us) / G_USEC_PER_SEC,
                             .live_count = g_tree_nnodes(state->live),
                             .live = live};
    g_autoptr(GError) refusal = NULL;
    if (!route_check_play(context, &refusal))
        status.play_refusal = refusal->message;
    if (!web_state_totals(state, &status.totals, error))
        return FALSE;
    if (route_wants_text(context))
        append_status_text(context->reply->body, state, &status);
    else
        put_status(route_json(context), state, &status);
    return TRUE;
}

gboolean route_health(RouteContext *context, GError **error)
{
    if (!update_queue_metrics(context->state->updates).healthy)
        return http_fail(error, HTTP_ERROR_UNAVAILABLE, UNHEALTHY_TEXT);
    if (route_wants_text(context))
        g_string_append(context->reply->body, "ok");
    else
        json_put_text(route_json(context), "status", "ok");
    return TRUE;
}
