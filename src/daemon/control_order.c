#include "daemon/control_order.h"

#include "base/error.h"
#include "base/log.h"
#include "core/peer.h"
#include "daemon/control_socket.h"

#include <string.h>
#include <unistd.h>

static Hub *hub_of(const Order *order)
{
    return server_hub(order->control->server);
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

static gboolean run_status(Order *order, char **arguments, GError **error)
{
    const Control *control = order->control;
    const ServerMetrics *metrics = server_metrics(control->server);
    JsonWriter *answer = order->answer;
    json_put_text(answer, "version", PACKAGE_VERSION);
    json_put_int(answer, "pid", getpid());
    json_put_int(answer, "uptime_s",
                 (g_get_monotonic_time() - control->started_us) / G_USEC_PER_SEC);
    json_put_bool(answer, "healthy", metrics->healthy);
    json_put_bool(answer, "draining", control->is_draining);
    json_put_int(answer, "connections", metrics->connections);
    json_put_int(answer, "max_connections", server_max_connections(control->server));
    json_put_int(answer, "live_count", hub_count_open_matches(hub_of(order)));

    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    json_put_int(answer, "online_count",
                 hub_list_peers(hub_of(order), LIMIT_STATUS_PLAYERS, peers));
    json_open_array(answer, "online");
    for (guint i = 0; i < peers->len; i++)
        put_peer(answer, peers->pdata[i]);
    json_close(answer);
    return TRUE;
}

static gboolean check_change(const Order *order, GError **error)
{
    gboolean is_adding = order->token_hashes != NULL;
    for (char **name = order->names; *name; name++) {
        gboolean is_registered = hub_name_is_registered(hub_of(order), *name);
        if (!control_check_name(*name, error) ||
            !control_check_change(*name, is_registered, is_adding, error))
            return FALSE;
    }
    if (!hub_is_healthy(hub_of(order)))
        return fail(error, "the daemon cannot write to its database just now; see its log");
    return TRUE;
}

static void settle_name(const Order *order, guint index, gboolean is_saved)
{
    const char *name = order->names[index];
    if (order->token_hashes) {
        hub_remember_name(hub_of(order), name, is_saved ? &order->token_hashes[index] : NULL);
        if (is_saved)
            log_event(LOG_KIND_INFO, "player-added", "registered the name %s", name);
    } else if (is_saved) {
        hub_remember_name(hub_of(order), name, NULL);
        hub_kick(hub_of(order), name, "the operator ended this name's registration");
        log_event(LOG_KIND_INFO, "player-removed", "ended the registration of %s", name);
    }
}

static void on_stored(void *data, const GError *cause)
{
    Order *order = data;
    for (guint i = 0; order->control && order->names[i]; i++)
        settle_name(order, i, cause == NULL);
    g_autoptr(GError) error = NULL;
    if (cause)
        fail(&error, CONTROL_UNSAVED_FORMAT, cause->message);
    order->is_with_store = FALSE;
    order_finish(order, error);
}

static void hand_to_store(Order *order)
{
    order->is_with_store = TRUE;
    store_set_registered(server_store(order->control->server), (const char *const *)order->names,
                         order->token_hashes, on_stored, order);
}

static gboolean run_add(Order *order, char **arguments, GError **error)
{
    guint n_names = (g_strv_length(arguments) + 1) / 2;
    order->names = g_new0(char *, n_names + 1);
    order->token_hashes = g_new0(SecretHash, n_names);
    for (guint i = 0; i < n_names; i++) {
        const char *hash = arguments[2 * i + 1];
        if (!hash || strlen(hash) != sizeof order->token_hashes->text - 1)
            return fail(error, "each name needs its token's hash");
        order->names[i] = g_strdup(arguments[2 * i]);
        g_strlcpy(order->token_hashes[i].text, hash, sizeof order->token_hashes->text);
    }
    if (!check_change(order, error))
        return FALSE;
    /* Before the write, so that nobody who held the name can leave a mark on its fresh rating. */
    for (guint i = 0; i < n_names; i++) {
        hub_remember_name(hub_of(order), order->names[i], &order->token_hashes[i]);
        hub_kick(hub_of(order), order->names[i],
                 "this name is now registered, and needs its token");
    }
    hand_to_store(order);
    return TRUE;
}

static gboolean run_remove(Order *order, char **arguments, GError **error)
{
    order->names = g_strdupv(arguments);
    if (!check_change(order, error))
        return FALSE;
    hand_to_store(order);
    return TRUE;
}

static gboolean run_kick(Order *order, char **arguments, GError **error)
{
    const char *name = arguments[0];
    if (!control_check_name(name, error))
        return FALSE;
    guint n_closed = hub_kick(hub_of(order), name, "the operator closed this connection");
    if (n_closed == 0)
        return fail(error, "nobody is connected as %s", name);
    log_event(LOG_KIND_INFO, "kicked", "closed the connections of %s, as ordered", name);
    json_put_text(order->answer, "name", name);
    json_put_int(order->answer, "connections", n_closed);
    return TRUE;
}

static gboolean run_drain(Order *order, char **arguments, GError **error)
{
    Control *control = order->control;
    guint n_live = hub_count_open_matches(hub_of(order));
    if (!control->is_draining) {
        log_event(LOG_KIND_INFO, "draining", "draining: no new matches; live matches: %u", n_live);
        server_drain(control->server, control->drained, control->drained_data);
    }
    control->is_draining = TRUE;
    json_put_bool(order->answer, "draining", TRUE);
    json_put_int(order->answer, "live_count", n_live);
    return TRUE;
}

static gboolean run_words(Order *order, char **words, GError **error)
{
    static const struct {
        const char *name;
        gboolean (*run)(Order *order, char **arguments, GError **error);
        gboolean needs_name;
    } kinds[] = {
        {.name = "status", .run = run_status},
        {.name = "add", .run = run_add, .needs_name = TRUE},
        {.name = "remove", .run = run_remove, .needs_name = TRUE},
        {.name = "kick", .run = run_kick, .needs_name = TRUE},
        {.name = "drain", .run = run_drain},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_strcmp0(words[0], kinds[i].name) == 0 && (words[1] != NULL) == kinds[i].needs_name)
            return kinds[i].run(order, words + 1, error);
    }
    return fail(error, "noughtsd " PACKAGE_VERSION " does not know that order");
}

void order_run(Order *order)
{
    g_auto(GStrv) words = g_strsplit(order->line->str, " ", -1);
    g_autoptr(GError) error = NULL;
    run_words(order, words, &error);
    if (!order->is_with_store)
        order_finish(order, error);
}
