/* The server's life: starting, reconfiguring, draining and stopping. */
#include "server/server_private.h"

#include "base/error.h"
#include "net/socket.h"
#include "proto/lab/dialect.h"
#include "store/lab_series.h"
#include "store/registrations.h"

#include <errno.h>
#include <unistd.h>

static void finish_drain(void *data)
{
    Server *server = data;
    ServerDrainedFunc drained = server->drained;
    server->drained = NULL;
    timer_stop(&server->last_answer);
    drained(server->drained_data);
}

static void on_turn(void *data, gint64 busy_us)
{
    Server *server = data;
    histogram_add(&server->metrics.loop_delay, busy_us);
    server_publish_metrics(server);
    if (!server->drained || hub_count_open_matches(server->hub) > 0)
        return;
    /* A student's series is complete only once the client has quit. */
    if (!hub_has_registered_lab_client(server->hub))
        finish_drain(server);
    else if (!timer_is_running(&server->last_answer))
        timer_start(&server->last_answer, LIMIT_LAST_ANSWER_MS);
}

static gboolean load_registrations(Server *server, GError **error)
{
    g_autoptr(Reader) reader = store_open_reader(server->store, error);
    g_autoptr(GArray) registrations = reader ? reader_registrations(reader, error) : NULL;
    for (guint i = 0; registrations && i < registrations->len; i++) {
        const Registration *one = &g_array_index(registrations, Registration, i);
        hub_set_token_hash(server->hub, one->name, &one->token_hash);
        if (*one->lab_code_hash.text)
            lab_codes_set(server->lab_codes, one->name, &one->lab_code_hash);
    }
    return registrations != NULL;
}

static void on_name_found(void *hub, const char *name, const char *spelling)
{
    hub_name_found(hub, name, spelling);
}

static gboolean open_store(Server *server, const char *state_dir, GError **error)
{
    server->store = state_dir ? store_open(state_dir, &server_store_observer, server, error)
                              : store_open_temporary(LIMIT_REMEMBERED_MATCHES,
                                                     &server_store_observer, server, error);
    if (!server->store || !load_registrations(server, error))
        return FALSE;
    store_abort_open_lab_series(server->store);
    server->checks = client_checks_new(server->store, error);
    Reader *reader = server->checks ? store_open_reader(server->store, error) : NULL;
    server->names = reader ? name_lookup_new(reader, on_name_found, server->hub, error) : NULL;
    return server->names && (!state_dir || restart_restore(server, error));
}

static void ref_settings(const ServerSettings *settings)
{
    dialect_ref(settings->dialect);
    if (settings->certificate)
        tls_certificate_ref(settings->certificate);
}

static void unref_settings(ServerSettings *settings)
{
    dialect_unref(settings->dialect);
    g_clear_pointer(&settings->certificate, tls_certificate_unref);
}

Server *server_new(const ServerSettings *settings, const char *state_dir, GError **error)
{
    guint descriptor_limit = socket_raise_descriptor_limit();
    g_autoptr(GMainContext) context = g_main_context_ref_thread_default();
    Reactor *reactor = reactor_new(context, error);
    if (!reactor)
        return NULL;

    Server *server = g_new0(Server, 1);
    server->settings = *settings;
    ref_settings(settings);
    server->is_store_temporary = state_dir == NULL;
    server->context = g_steal_pointer(&context);
    server->reactor = reactor;
    server->lab_codes = lab_codes_new();
    server->descriptor_limit = descriptor_limit;
    server->session_seeds = rng_from_seed(~settings->seed);
    server->ports = g_ptr_array_new_with_free_func(admission_close_port);
    server->connections_by_origin = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Timers *timers = reactor_timers(reactor);
    server->hub = hub_new(&settings->hub, timers, settings->seed, &server_hub_driver, server);
    timer_init(&server->last_answer, timers, finish_drain, server);
    server->searches = search_pool_new_for_house();
    reactor_on_turn(reactor, on_turn, server);

    if (!open_store(server, state_dir, error)) {
        server_close(server, NULL);
        return NULL;
    }
    return server;
}

void server_configure(Server *server, const ServerSettings *settings)
{
    ref_settings(settings);
    unref_settings(&server->settings);
    server->settings = *settings;
    hub_configure(server->hub, &settings->hub);
    if (server->web)
        web_set_access(server->web, &settings->access);
}

gboolean server_serve_http(Server *server, int fd, GError **error)
{
    g_assert(!server->web);
    server->browsers = browser_queue_new(server);
    WebSettings settings = {
        .listen_fd = fd,
        .store = server->store,
        .is_store_temporary = server->is_store_temporary,
        .game_address = server->ports->len > 0 ? &server->game_address : NULL,
        .max_connections = admission_max_http_connections(server),
        .access = server->settings.access,
        .take_browser = browser_queue_push,
        .browser_data = server->browsers,
    };
    server->web = web_start(&settings, error);
    if (server->web)
        restart_show_matches(server);
    server_publish_metrics(server);
    return server->web != NULL;
}

int server_open_host_seat(Server *server, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        AcceptedSocket accepted = {.fd = ends[0],
                                   .kind = SESSION_HOST_SEAT,
                                   .dialect = server->settings.dialect,
                                   .label = HOUSE_NAME};
        if (player_connection_open(server, &accepted))
            return ends[1];
        close(ends[1]);
    }
    fail(error, "cannot join the server as its host: %s", g_strerror(errno));
    return -1;
}

void server_drain(Server *server, ServerDrainedFunc drained, void *data)
{
    hub_drain(server->hub);
    server->metrics.draining = TRUE;
    server_publish_metrics(server);
    server->drained = drained;
    server->drained_data = data;
    reactor_wake(server->reactor);
}

void server_cancel_drain(Server *server)
{
    hub_cancel_drain(server->hub);
    server->metrics.draining = FALSE;
    server_publish_metrics(server);
    server->drained = NULL;
    timer_stop(&server->last_answer);
}

static gboolean has_announced_all(const Server *server)
{
    return hub_count_open_matches(server->hub) == hub_count_running_matches(server->hub) ||
           !hub_is_healthy(server->hub);
}

static gboolean has_no_connections(const Server *server)
{
    return server->connections.length == 0;
}

static gboolean keep_ticking(void *unused)
{
    return G_SOURCE_CONTINUE;
}

static void run_until(Server *server, gboolean (*is_done)(const Server *), gint64 timeout_ms)
{
    gint64 deadline_us = g_get_monotonic_time() + timeout_ms * 1000;
    g_autoptr(GSource) tick = g_timeout_source_new(LIMIT_SLEEP_MS);
    g_source_set_callback(tick, keep_ticking, NULL, NULL);
    g_source_attach(tick, server->context);
    while (!is_done(server) && g_get_monotonic_time() < deadline_us)
        g_main_context_iteration(server->context, TRUE);
    g_source_destroy(tick);
}

gboolean server_close(Server *server, GError **error)
{
    gint64 deadline_us = g_get_monotonic_time() + (gint64)LIMIT_SHUTDOWN_MS * 1000;
    server->drained = NULL;
    timer_stop(&server->last_answer);
    g_ptr_array_set_size(server->ports, 0);
    if (server->browsers)
        g_source_destroy(server->browsers);
    if (server->is_store_temporary)
        hub_abort_matches(server->hub);
    else
        hub_suspend(server->hub);
    run_until(server, has_announced_all, LIMIT_RECORDING_MS);
    hub_recording_failed(server->hub); /* Any result still on its way is announced as such. */
    if (!server->is_store_temporary)
        restart_finish_saving(server);
    player_connections_say_goodbye(server);
    run_until(server, has_no_connections, LIMIT_FAREWELL_MS);
    player_connections_close_now(server);
    admission_close_refused(server);

    g_clear_pointer(&server->names, name_lookup_free);
    hub_free(server->hub);
    server->hub = NULL; /* The store may still call back. */
    lab_codes_free(server->lab_codes);
    search_pool_free(server->searches);
    g_clear_pointer(&server->web, web_stop);
    g_clear_pointer(&server->browsers, g_source_unref);
    gint64 timeout_ms = MAX((deadline_us - g_get_monotonic_time()) / 1000, 0);
    gboolean saved = !server->store || store_close(server->store, timeout_ms, error);

    g_clear_pointer(&server->checks, client_checks_free);
    reactor_free(server->reactor);
    g_main_context_unref(server->context);
    g_hash_table_unref(server->connections_by_origin);
    g_ptr_array_unref(server->ports);
    unref_settings(&server->settings);
    g_free(server);
    return saved;
}

const ServerMetrics *server_metrics(Server *server)
{
    server->metrics.healthy = hub_is_healthy(server->hub);
    server->metrics.connections = server->connections.length;
    server->metrics.house_searches = search_pool_count(server->searches);
    server->metrics.hurried_matches = hub_count_hurried_matches(server->hub);
    return &server->metrics;
}

Hub *server_hub(const Server *server)
{
    return server->hub;
}

LabCodes *server_lab_codes(const Server *server)
{
    return server->lab_codes;
}

Store *server_store(const Server *server)
{
    return server->store;
}
