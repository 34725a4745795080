/* The callbacks of the hub, the store and the searches, which pass news from one to another. */
#include "server/server_private.h"

#include "base/log.h"

void server_publish_metrics(Server *server)
{
    if (server->web)
        web_set_metrics(server->web, server_metrics(server));
}

static guint64 take_match_id(void *data)
{
    return store_take_match_id(((Server *)data)->store);
}

static gint64 wall_clock_ms(void *server)
{
    return g_get_real_time() / 1000;
}

static Secret make_secret(void *server)
{
    return secret_new();
}

static gboolean look_up_name(void *server, const char *name)
{
    return name_lookup_start(((Server *)server)->names, name);
}

static void match_changed(void *data, const Match *match, MatchChange change)
{
    Server *server = data;
    if (server->web)
        web_match_changed(server->web, match, change);
    if (change == MATCH_ENDED)
        store_record_with_changes(server->store, match, g_steal_pointer(&server->unsent_changes));
}

static void health_changed(void *data)
{
    Server *server = data;
    server_publish_metrics(server);
    if (hub_is_healthy(server->hub))
        log_event(LOG_KIND_WARNING, "store-recovered", "every result is saved; matches may start");
    else if (!server->is_store_damaged)
        log_event(LOG_KIND_WARNING, "store-behind",
                  "results are waiting to be saved; no match starts until they are");
}

static void series_ended(void *server, const SeriesStats *stats)
{
    const Tally *tally = &stats->tally;
    const char *first = stats->names[SEAT_FIRST];
    LogClient client = {.name = name_check(first, NULL) ? first : stats->names[SEAT_SECOND]};
    log_client_event(LOG_KIND_INFO, "series-ended", client,
                     "statistics for %s: first=%s second=%s last=%s played=%" G_GUINT64_FORMAT
                     " wins=%" G_GUINT64_FORMAT " losses=%" G_GUINT64_FORMAT
                     " ties=%" G_GUINT64_FORMAT,
                     stats->names[stats->seat], stats->names[SEAT_FIRST], stats->names[SEAT_SECOND],
                     series_stats_last_mover(stats, "none"), tally->played, tally->wins,
                     tally->losses, tally->ties);
}

static void on_search_done(void *data, const SearchResult *result)
{
    Server *server = data;
    hub_search_done(server->hub, result->id, result->ply, result->move, result->is_hurried);
    server_publish_metrics(server);
}

static void start_search(void *data, const Match *match, gint64 budget_ms, guint64 seed,
                         guint client)
{
    search_pool_submit(((Server *)data)->searches,
                       &(SearchRequest){.id = match->id,
                                        .board = match->board,
                                        .budget_ms = budget_ms,
                                        .seed = seed,
                                        .client = client,
                                        .may_hurry = match->is_house_hurried,
                                        .done = on_search_done,
                                        .data = data});
}

static void cancel_search(void *data, guint64 match_id)
{
    search_pool_cancel(((Server *)data)->searches, match_id);
}

const HubDriver server_hub_driver = {
    .take_match_id = take_match_id,
    .wall_clock_ms = wall_clock_ms,
    .make_secret = make_secret,
    .look_up_name = look_up_name,
    .match_changed = match_changed,
    .health_changed = health_changed,
    .series_ended = series_ended,
    .start_search = start_search,
    .cancel_search = cancel_search,
    .save = restart_on_save,
    .flush_saves = restart_on_flush,
    .save_tournament = tournaments_on_save,
    .sync_tournaments = tournaments_on_sync,
};

static void recorded(void *data, const guint64 *match_ids, guint n_ids, gint64 commit_us)
{
    Server *server = data;
    histogram_add(&server->metrics.commit_time, commit_us);
    for (guint i = 0; i < n_ids; i++)
        hub_recorded(server->hub, match_ids[i]);
    /* Its players may all be gone, and a drain waits for the end of a turn. */
    reactor_wake(server->reactor);
}

static void failed(void *data, const char *why)
{
    Server *server = data;
    log_event(LOG_KIND_ERROR, "store-failed", "cannot save results: %s%s", why,
              server->is_store_damaged ? "" : "; trying again, so do not restart");
    hub_recording_failed(server->hub);
}

static void damaged(void *data, const char *why)
{
    Server *server = data;
    server->is_store_damaged = TRUE;
    hub_recording_stopped(server->hub);
    server_publish_metrics(server);
    log_event(LOG_KIND_ERROR, "store-damaged", "%s", why);
}

const StoreObserver server_store_observer = {
    .recorded = recorded, .failed = failed, .damaged = damaged};
