#include "daemon/control_request.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/log.h"
#include "core/peer.h"

#include <unistd.h>

static Hub *hub_of(const ControlRequest *request)
{
    return server_hub(request->control->server);
}

static void put_peer(JsonWriter *answer, const Peer *peer)
{
    json_open_object(answer, NULL);
    json_put_text(answer, "name", peer_name(peer));
    json_put_text(answer, "state", peer_state_name(peer));
    json_put_text(answer, "address", peer_address(peer));
    json_close(answer);
}

static gboolean run_status(ControlRequest *request, char **arguments, GError **error)
{
    const ControlServer *control = request->control;
    const ServerMetrics *metrics = server_metrics(control->server);
    JsonWriter *answer = request->answer;
    json_put_text(answer, "version", PACKAGE_VERSION);
    json_put_int(answer, "pid", getpid());
    json_put_int(answer, "uptime_s",
                 (g_get_monotonic_time() - control->started_us) / G_USEC_PER_SEC);
    json_put_bool(answer, "healthy", metrics->healthy);
    json_put_bool(answer, "draining", metrics->draining);
    json_put_int(answer, "connections", metrics->connections);
    json_put_int(answer, "held_seats", hub_count_held_seats(hub_of(request), NULL));
    json_put_int(answer, "max_connections", server_max_connections(control->server));
    json_put_int(answer, "live_count", hub_count_live_matches(hub_of(request)));

    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    json_put_int(answer, "online_count",
                 hub_list_peers(hub_of(request), LIMIT_STATUS_PLAYERS, peers));
    json_open_array(answer, "online");
    for (guint i = 0; i < peers->len; i++)
        put_peer(answer, peers->pdata[i]);
    json_close(answer);
    return TRUE;
}

static void put_drain_state(ControlRequest *request)
{
    json_put_bool(request->answer, "draining", server_metrics(request->control->server)->draining);
    json_put_int(request->answer, "live_count", hub_count_open_matches(hub_of(request)));
}

/* The argument, if there is one, is the time limit. Without one, an earlier limit stays. */
static gboolean run_drain(ControlRequest *request, char **arguments, GError **error)
{
    ControlServer *control = request->control;
    const char *limit = arguments[0];
    gint64 timeout_ms = 0;
    if (limit && !duration_parse(limit, &timeout_ms, error))
        return FALSE;
    if (limit || !server_metrics(control->server)->draining) {
        log_event(LOG_KIND_INFO, "draining", "draining%s%s: no new matches; live matches: %u",
                  limit ? " for at most " : "", limit ?: "",
                  hub_count_open_matches(hub_of(request)));
        server_drain(control->server, control->drained, control->drained_data);
    }
    if (limit)
        timer_start(&control->drain_limit, timeout_ms);
    put_drain_state(request);
    return TRUE;
}

static gboolean run_cancel_drain(ControlRequest *request, char **arguments, GError **error)
{
    Server *server = request->control->server;
    if (server_metrics(server)->draining)
        log_event(LOG_KIND_INFO, "drain-cancelled", "the drain is cancelled; matches may start");
    server_cancel_drain(server);
    timer_stop(&request->control->drain_limit);
    put_drain_state(request);
    return TRUE;
}

static gboolean run_words(ControlRequest *request, char **words, GError **error)
{
    static const struct {
        const char *name;
        gboolean (*run)(ControlRequest *request, char **arguments, GError **error);
        gboolean has_arguments;
    } kinds[] = {
        {.name = "status", .run = run_status},
        {.name = "add", .run = control_change_registrations, .has_arguments = TRUE},
        {.name = "import", .run = control_change_registrations, .has_arguments = TRUE},
        {.name = "reissue", .run = control_change_registrations, .has_arguments = TRUE},
        {.name = "remove", .run = control_change_registrations, .has_arguments = TRUE},
        {.name = "kick", .run = control_run_kick, .has_arguments = TRUE},
        {.name = "ban", .run = control_run_ban, .has_arguments = TRUE},
        {.name = "unban", .run = control_run_unban, .has_arguments = TRUE},
        {.name = "create-tournament", .run = control_create_tournament, .has_arguments = TRUE},
        {.name = "start-tournament", .run = control_start_tournament, .has_arguments = TRUE},
        {.name = "cancel-tournament", .run = control_cancel_tournament, .has_arguments = TRUE},
        {.name = "drain", .run = run_drain},
        {.name = "drain-within", .run = run_drain, .has_arguments = TRUE},
        {.name = "cancel-drain", .run = run_cancel_drain},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_strcmp0(words[0], kinds[i].name) == 0 && (words[1] != NULL) == kinds[i].has_arguments)
            return kinds[i].run(request, words + 1, error);
    }
    return fail(error, "noughtsd " PACKAGE_VERSION
                       " does not know that command; it may be from an older release");
}

void control_request_run(ControlRequest *request)
{
    g_auto(GStrv) words = g_strsplit_set(request->line->str, " ", -1);
    g_autoptr(GError) error = NULL;
    run_words(request, words, &error);
    if (!request->is_saving)
        control_request_finish(request, error);
}
