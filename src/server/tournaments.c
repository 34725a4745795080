/* Carries tournaments between the hub and the store. */
#include "server/server_private.h"

#include "base/log.h"
#include "core/director.h"
#include "store/tournaments.h"

static void log_change(const TournamentRecord *record, TournamentChange change)
{
    const char *name = record->terms.name;
    if (change == TOURNAMENT_CREATED)
        log_event(LOG_KIND_INFO, "tournament-created", "the tournament %s is open", name);
    else if (change == TOURNAMENT_PAIRED)
        log_event(LOG_KIND_INFO, "tournament-round", "the tournament %s begins round %u of %u",
                  name, tournament_round(record->tournament), tournament_record_n_rounds(record));
    else if (record->state == TOURNAMENT_FINISHED)
        log_event(LOG_KIND_INFO, "tournament-finished", "%s has won the tournament %s",
                  tournament_record_winner(record), name);
    else if (record->state == TOURNAMENT_CANCELLED)
        log_event(LOG_KIND_INFO, "tournament-cancelled", "the tournament %s is cancelled", name);
}

void tournaments_on_save(void *data, const TournamentRecord *record, TournamentChange change,
                         guint index)
{
    Store *store = ((Server *)data)->store;
    if (change == TOURNAMENT_CREATED)
        store_replace_tournament(store, record, FALSE);
    else if (change == TOURNAMENT_CHANGED)
        store_save_tournament(store, record);
    else if (change == TOURNAMENT_ENTRY_CHANGED)
        store_save_entry(store, record, index);
    else
        store_add_pairings(store, record, index);
    log_change(record, change);
}

/* After a failure the store goes on trying, and the entrants need not wait for it. */
static void on_synced(void *data, const GError *error)
{
    Server *server = data;
    if (!server->hub)
        return;
    hub_tournaments_synced(server->hub);
    reactor_wake(server->reactor);
}

void tournaments_on_sync(void *server)
{
    store_when_written(((Server *)server)->store, on_synced, server);
}

/* One that cannot be read must not keep the daemon from starting. */
void tournaments_restore(Server *server, Reader *reader, gint64 wait_ms)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) summaries = reader_tournaments(reader, NULL, G_MAXINT, &error);
    if (!summaries)
        log_event(LOG_KIND_WARNING, "restore-failed", "cannot read the tournaments: %s",
                  error->message);
    for (guint i = 0; summaries && i < summaries->len; i++) {
        const TournamentSummary *summary = summaries->pdata[i];
        gboolean is_running = summary->state == TOURNAMENT_RUNNING && !summary->terms.is_arena;
        g_autoptr(GError) fault = NULL;
        TournamentRecord *record =
            reader_tournament(reader, summary->terms.name, is_running, &fault);
        if (record)
            hub_restore_tournament(server->hub, record, wait_ms);
        else if (fault)
            log_event(LOG_KIND_WARNING, "restore-failed",
                      "cannot carry on with the tournament %s: %s", summary->terms.name,
                      fault->message);
    }
}
