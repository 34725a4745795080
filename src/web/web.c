#include "web/web.h"

#include "base/error.h"
#include "base/thread.h"
#include "games/registry.h"
#include "web/routes/routes.h"

#include <unistd.h>

/* One connection in this many is kept from the feeds, for other requests. */
#define RESERVED_DIVISOR 8

#define PACE_WINDOW_US 100000

struct Web {
    WebState state;
    GMainContext *context;
    GSource *wakeup;
    Reactor *reactor;
    pthread_t thread;
    gint is_stopping;
    WebAccess *new_access; /* Atomic: left by the game loop for the next request, or NULL. */
    void (*take_browser)(void *data, const BrowserSocket *socket);
    void *browser_data;
    /* The last measure of the pace of play. */
    gint64 paced_at_us;
    guint64 paced_moves;
    gboolean is_play_busy;
};

static gboolean on_wakeup(GSource *source, GSourceFunc unused, gpointer data)
{
    Web *web = data;
    g_source_set_ready_time(web->wakeup, -1);
    gboolean had_updates = web_state_refresh(&web->state);
    gboolean has_feeds = feeds_count(web->state.feeds) > 0;
    if (had_updates && has_feeds)
        g_source_set_ready_time(web->wakeup, g_get_monotonic_time() + LIMIT_FEED_BATCH_MS * 1000);
    update_queue_arm_wakeup(web->state.updates, has_feeds && !had_updates);
    return G_SOURCE_CONTINUE;
}

static gboolean is_play_busy(void *data)
{
    Web *web = data;
    web_state_refresh(&web->state);
    gint64 window_us = g_get_monotonic_time() - web->paced_at_us;
    if (window_us < PACE_WINDOW_US)
        return web->is_play_busy;
    guint64 moves = 0;
    for (size_t i = 0; i < games_count(); i++)
        moves += web->state.counts[i].moves;
    web->is_play_busy =
        (moves - web->paced_moves) * G_USEC_PER_SEC / window_us >= LIMIT_BUSY_MOVES_PER_SECOND;
    web->paced_at_us += window_us;
    web->paced_moves = moves;
    return web->is_play_busy;
}

/* A probe that is answered late has the server taken for dead. */
static gboolean is_probe(const HttpRequest *request)
{
    return g_str_has_prefix(request->path, "/healthz");
}

static gboolean answer(void *data, const HttpRequest *request, HttpResponse *reply, GError **error)
{
    Web *web = data;
    g_autofree WebAccess *access = g_atomic_pointer_exchange(&web->new_access, NULL);
    if (access)
        web->state.access = *access;
    return router_answer(&web->state, request, reply, error);
}

static void on_upgraded(void *data, int fd, const struct sockaddr_storage *client)
{
    Web *web = data;
    web->take_browser(web->browser_data, &(BrowserSocket){.fd = fd, .client = *client});
}

static void on_review_ready(void *web)
{
    http_server_retry_postponed(((Web *)web)->state.http_server);
}

static void *run(void *data)
{
    Web *web = data;
    while (!g_atomic_int_get(&web->is_stopping))
        g_main_context_iteration(web->context, TRUE);
    web_state_refresh(&web->state); /* So that the feeds hear how their matches ended. */
    return NULL;
}

static void free_web(Web *web)
{
    WebState *state = &web->state;
    g_clear_pointer(&state->http_server, http_server_free);
    g_clear_pointer(&state->feeds, feeds_free);
    g_clear_pointer(&web->reactor, reactor_free);
    g_clear_pointer(&state->reader, reader_free);
    reviews_free(state->reviews);
    g_tree_unref(state->live);
    g_tree_unref(state->unrecorded);
    tournament_cache_clear(&state->tournament);
    update_queue_free(state->updates);
    g_free(state->counts);
    g_free(web->new_access);
    g_source_destroy(web->wakeup);
    g_source_unref(web->wakeup);
    g_main_context_unref(web->context);
    g_free(web);
}

static gboolean open_web(Web *web, const WebSettings *settings, GError **error)
{
    static const HttpHandler handler = {
        .answer = answer, .upgraded = on_upgraded, .is_urgent = is_probe, .is_busy = is_play_busy};
    WebState *state = &web->state;
    state->reader = store_open_reader(settings->store, error);
    web->reactor = state->reader ? reactor_new(web->context, error) : NULL;
    if (!web->reactor) {
        close(settings->listen_fd);
        return FALSE;
    }
    guint max_connections = settings->max_connections ?: LIMIT_HTTP_CONNECTIONS;
    state->max_feeds = max_connections - MAX(max_connections / RESERVED_DIVISOR, 1);
    state->feeds = feeds_new(reactor_timers(web->reactor), web->wakeup);
    state->http_server =
        http_server_new(web->reactor, settings->listen_fd, max_connections, &handler, web, error);
    if (!state->http_server)
        return FALSE;
    int cause = thread_start(&web->thread, "web", run, web);
    return cause == 0 || fail(error, "cannot start the HTTP thread: %s", g_strerror(cause));
}

Web *web_start(const WebSettings *settings, GError **error)
{
    static const GSourceFuncs wakeup_funcs = {.dispatch = on_wakeup};
    Web *web = g_new0(Web, 1);
    web->context = g_main_context_new();
    web->wakeup = g_source_new((GSourceFuncs *)&wakeup_funcs, sizeof(GSource));
    g_source_set_callback(web->wakeup, NULL, web, NULL);
    g_source_attach(web->wakeup, web->context);
    web->state = (WebState){.updates = update_queue_new(web->wakeup, LIMIT_QUEUED_UPDATES),
                            .live = match_table_new(),
                            .unrecorded = match_table_new(),
                            .is_store_temporary = settings->is_store_temporary,
                            .reviews = reviews_new(web->context, on_review_ready, web),
                            .counts = g_new0(GameCounts, games_count()),
                            .started_at_us = g_get_monotonic_time(),
                            .is_joinable = settings->game_address != NULL,
                            .access = settings->access};
    web->take_browser = settings->take_browser;
    web->browser_data = settings->browser_data;
    if (settings->game_address)
        web->state.game_address = *settings->game_address;
    if (open_web(web, settings, error))
        return web;
    free_web(web);
    return NULL;
}

void web_stop(Web *web)
{
    g_atomic_int_set(&web->is_stopping, TRUE);
    g_main_context_wakeup(web->context);
    pthread_join(web->thread, NULL);
    free_web(web);
}

void web_set_access(Web *web, const WebAccess *access)
{
    g_free(g_atomic_pointer_exchange(&web->new_access, g_memdup2(access, sizeof *access)));
}

void web_match_changed(Web *web, const Match *match, MatchChange change)
{
    update_queue_push(web->state.updates, match, change);
}

void web_set_metrics(Web *web, const ServerMetrics *metrics)
{
    update_queue_set_metrics(web->state.updates, metrics);
}
