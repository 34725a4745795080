#include "daemon/control_request.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/log.h"
#include "core/peer.h"
#include "daemon/control_socket.h"

#include <string.h>
#include <unistd.h>

static Hub *hub_of(const ControlRequest *request)
{
    return server_hub(request->control->server);
}

static void put_peer(JsonWriter *answer, const Peer *peer)
{
    static const char *const states[] = {
        [PEER_IDLE] = "idle",
        [PEER_WAITING] = "waiting",
        [PEER_PLAYING] = "playing",
        [PEER_WATCHING] = "watching",
    };
    json_open_object(answer, NULL);
    json_put_text(answer, "name", peer_name(peer));
    json_put_text(answer, "state", states[peer_state(peer)]);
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

static gboolean check_change(const ControlRequest *request, GError **error)
{
    gboolean is_adding = request->token_hashes != NULL;
    for (char **name = request->names; *name; name++) {
        gboolean is_registered = hub_name_is_registered(hub_of(request), *name);
        if (!control_check_name(*name, error) ||
            !control_check_change(*name, is_registered, is_adding, error))
            return FALSE;
    }
    if (!hub_is_healthy(hub_of(request)))
        return fail(error, "the daemon cannot write to its database just now; see its log");
    return TRUE;
}

static void apply_name_change(const ControlRequest *request, guint index, gboolean is_saved)
{
    const char *name = request->names[index];
    if (request->token_hashes) {
        hub_set_token_hash(hub_of(request), name, is_saved ? &request->token_hashes[index] : NULL);
        if (is_saved)
            log_event(LOG_KIND_INFO, "player-added", "registered the name %s", name);
    } else if (is_saved) {
        hub_set_token_hash(hub_of(request), name, NULL);
        hub_kick(hub_of(request), name, "the operator ended this name's registration");
        log_event(LOG_KIND_INFO, "player-removed", "ended the registration of %s", name);
    }
}

static void on_stored(void *data, const GError *cause)
{
    ControlRequest *request = data;
    for (guint i = 0; request->control && request->names[i]; i++)
        apply_name_change(request, i, cause == NULL);
    g_autoptr(GError) error = NULL;
    if (cause)
        fail(&error, CONTROL_UNSAVED_FORMAT, cause->message);
    request->is_saving = FALSE;
    control_request_finish(request, error);
}

static void save_change(ControlRequest *request)
{
    request->is_saving = TRUE;
    store_set_registered(server_store(request->control->server),
                         (const char *const *)request->names, request->token_hashes, on_stored,
                         request);
}

static gboolean run_add(ControlRequest *request, char **arguments, GError **error)
{
    guint n_names = (g_strv_length(arguments) + 1) / 2;
    request->names = g_new0(char *, n_names + 1);
    request->token_hashes = g_new0(SecretHash, n_names);
    for (guint i = 0; i < n_names; i++) {
        const char *hash = arguments[2 * i + 1];
        if (!hash || strlen(hash) != sizeof request->token_hashes->text - 1)
            return fail(error, "each name needs its token's hash");
        request->names[i] = g_strdup(arguments[2 * i]);
        g_strlcpy(request->token_hashes[i].text, hash, sizeof request->token_hashes->text);
    }
    if (!check_change(request, error))
        return FALSE;
    /* This comes before the write, so that whoever was using the name cannot affect its new rating.
     */
    for (guint i = 0; i < n_names; i++) {
        hub_set_token_hash(hub_of(request), request->names[i], &request->token_hashes[i]);
        hub_kick(hub_of(request), request->names[i],
                 "this name is now registered, and needs its token");
    }
    save_change(request);
    return TRUE;
}

static gboolean run_remove(ControlRequest *request, char **arguments, GError **error)
{
    request->names = g_strdupv(arguments);
    if (!check_change(request, error))
        return FALSE;
    save_change(request);
    return TRUE;
}

static gboolean run_kick(ControlRequest *request, char **arguments, GError **error)
{
    const char *name = arguments[0];
    if (!control_check_name(name, error))
        return FALSE;
    guint n_closed = hub_kick(hub_of(request), name, "the operator closed this connection");
    if (n_closed == 0)
        return fail(error, "nobody is connected as %s", name);
    log_event(LOG_KIND_INFO, "kicked", "closed the connections of %s, as ordered", name);
    json_put_text(request->answer, "name", name);
    json_put_int(request->answer, "connections", n_closed);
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
    server_drain(server, NULL, NULL);
    timer_stop(&request->control->drain_limit);
    put_drain_state(request);
    return TRUE;
}

static gboolean run_words(ControlRequest *request, char **words, GError **error)
{
    static const struct {
        const char *name;
        gboolean (*run)(ControlRequest *request, char **arguments, GError **error);
        gboolean needs_name;
    } kinds[] = {
        {.name = "status", .run = run_status},
        {.name = "add", .run = run_add, .needs_name = TRUE},
        {.name = "remove", .run = run_remove, .needs_name = TRUE},
        {.name = "kick", .run = run_kick, .needs_name = TRUE},
        {.name = "drain", .run = run_drain},
        {.name = "drain-within", .run = run_drain, .needs_name = TRUE},
        {.name = "cancel-drain", .run = run_cancel_drain},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_strcmp0(words[0], kinds[i].name) == 0 && (words[1] != NULL) == kinds[i].needs_name)
            return kinds[i].run(request, words + 1, error);
    }
    return fail(error, "noughtsd " PACKAGE_VERSION " does not know that order");
}

void control_request_run(ControlRequest *request)
{
    g_auto(GStrv) words = g_strsplit(request->line->str, " ", -1);
    g_autoptr(GError) error = NULL;
    run_words(request, words, &error);
    if (!request->is_saving)
        control_request_finish(request, error);
}
