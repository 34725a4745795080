#include "web/web.h"

#include "base/error.h"
#include "base/thread.h"
#include "games/registry.h"
#include "web/routes/site.h"

#include <unistd.h>

/* Feeds may not take the last share of the connections, which requests need. */
#define REQUESTS_SHARE 8

struct Web {
    Site site;
    GMainContext *context;
    GSource *bell;
    Reactor *reactor;
    Http *http;
    pthread_t thread;
    gint is_stopping;
};

static gboolean on_bell(gpointer data)
{
    Web *web = data;
    g_source_set_ready_time(web->bell, -1);
    gboolean had_news = site_collect_mail(&web->site);
    gboolean has_feeds = feeds_count(web->site.feeds) > 0;
    if (had_news && has_feeds)
        g_source_set_ready_time(web->bell, g_get_monotonic_time() + LIMIT_FEED_BATCH_MS * 1000);
    mailbox_listen(web->site.mailbox, has_feeds && !had_news);
    return G_SOURCE_CONTINUE;
}

static gboolean dispatch_bell(GSource *source, GSourceFunc callback, gpointer data)
{
    return callback(data);
}

static GSource *bell_new(Web *web)
{
    static const GSourceFuncs funcs = {.dispatch = dispatch_bell};
    GSource *bell = g_source_new((GSourceFuncs *)&funcs, sizeof(GSource));
    g_source_set_callback(bell, on_bell, web, NULL);
    g_source_attach(bell, web->context);
    return bell;
}

static void *run(void *data)
{
    Web *web = data;
    while (!g_atomic_int_get(&web->is_stopping))
        g_main_context_iteration(web->context, TRUE);
    site_collect_mail(&web->site); /* So that the feeds hear how their matches ended. */
    return NULL;
}

static gboolean start_thread(Web *web, GError **error)
{
    int cause = thread_start(&web->thread, "web", run, web);
    return cause == 0 || fail(error, "cannot start the HTTP thread: %s", g_strerror(cause));
}

static void free_web(Web *web)
{
    Site *site = &web->site;
    g_clear_pointer(&site->http_server, http_server_free);
    g_clear_pointer(&site->feeds, feeds_free);
    g_clear_pointer(&web->reactor, reactor_free);
    if (site->archive)
        site->archive->free(site->archive);
    http_free(web->http);
    solver_free(site->solver);
    shelf_free(site->live);
    mailbox_free(site->mailbox);
    g_free(site->counts);
    g_source_destroy(web->bell);
    g_source_unref(web->bell);
    g_main_context_unref(web->context);
    g_free(web);
}

static gboolean open_web(Web *web, const WebSettings *settings, GError **error)
{
    Site *site = &web->site;
    site->archive = settings->state_dir ? archive_open_stored(settings->state_dir, error)
                                        : archive_new_in_memory(LIMIT_REMEMBERED_MATCHES);
    web->reactor = site->archive ? reactor_new(web->context, error) : NULL;
    if (!web->reactor) {
        close(settings->listen_fd);
        return FALSE;
    }
    guint max_connections = settings->max_connections ?: LIMIT_HTTP_CONNECTIONS;
    site->max_feeds = max_connections - MAX(max_connections / REQUESTS_SHARE, 1);
    site->feeds = feeds_new(reactor_timers(web->reactor), web->bell);
    site->http_server =
        http_server_new(web->reactor, settings->listen_fd, max_connections, web->http, error);
    return site->http_server && start_thread(web, error);
}

Web *web_start(const WebSettings *settings, GError **error)
{
    Web *web = g_new0(Web, 1);
    web->context = g_main_context_new();
    web->bell = bell_new(web);
    web->http = http_new(site_answer, &web->site);
    web->site = (Site){.mailbox = mailbox_new(web->bell, LIMIT_MAILBOX_LETTERS),
                       .live = shelf_new(),
                       .solver = solver_new(),
                       .counts = g_new0(GameCounts, games_count()),
                       .started_at_us = g_get_monotonic_time(),
                       .is_joinable = settings->game_address != NULL};
    if (settings->game_address)
        web->site.game_address = *settings->game_address;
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

void web_match_changed(Web *web, const Match *match, MatchChange change)
{
    mailbox_post(web->site.mailbox, match, change);
}

void web_set_vitals(Web *web, const Vitals *vitals)
{
    mailbox_set_vitals(web->site.mailbox, vitals);
}
