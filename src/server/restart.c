/* Carries series over a restart: the hub's saved copies go to the store, and come back from it. */
#include "server/server_private.h"

#include "base/log.h"

void restart_on_save(void *server, const SavedMatch *saved, SaveParts parts)
{
    saved_changes_add(&((Server *)server)->unsent_changes, saved, parts);
}

void restart_on_flush(void *data)
{
    Server *server = data;
    if (server->unsent_changes)
        store_save_changes(server->store, g_steal_pointer(&server->unsent_changes));
}

static gint64 restart_grace_ms(const Server *server)
{
    return MAX(LIMIT_RESTART_GRACES * server->settings.hub.grace_ms, LIMIT_LEAST_RESTART_GRACE_MS);
}

/* One bad row must not keep the daemon from starting. Its match is aborted if that can be told. */
static void give_up(Server *server, const SavedMatch *saved, const GError *fault)
{
    SavedMatch stripped = {.match = saved->match,
                           .seats = {{.kind = SAVED_SEAT_LEFT}, {.kind = SAVED_SEAT_LEFT}},
                           .series_id = saved->series_id,
                           .series_last_mover = SEAT_NONE};
    gboolean is_aborted = saved->match.board.rules && saved->match.reason == REASON_NONE &&
                          hub_restore_match(server->hub, &stripped, 0, NULL);
    if (!is_aborted)
        restart_on_save(server, &stripped, FORGET_SERIES);
    log_event(LOG_KIND_WARNING, "restore-failed",
              "cannot carry on with the series that began with match %" G_GUINT64_FORMAT ": %s; %s",
              saved->series_id, fault->message,
              is_aborted ? "its live match is aborted" : "it is dropped, and its results stay");
}

static void restore(void *data, const SavedMatch *saved, const GError *fault)
{
    Server *server = data;
    g_autoptr(GError) refusal = NULL;
    if (fault || !hub_restore_match(server->hub, saved, restart_grace_ms(server), &refusal))
        give_up(server, saved, fault ?: refusal);
}

gboolean restart_restore(Server *server, GError **error)
{
    g_autoptr(Reader) reader = store_open_reader(server->store, error);
    if (!reader)
        return FALSE;
    hub_start_saving(server->hub);
    tournaments_restore(server, reader, restart_grace_ms(server));
    if (!reader_each_saved(reader, restore, server, error)) {
        g_prefix_error(error, "cannot read the saved matches: ");
        return FALSE;
    }
    client_checks_enforce_bans(server); /* One may have come while no daemon ran. */
    restart_on_flush(server);
    guint n_matches = hub_count_running_matches(server->hub);
    if (n_matches)
        log_event(LOG_KIND_INFO, "restored",
                  "restored live matches: %u; their players have %" G_GINT64_FORMAT
                  " s to come back",
                  n_matches, restart_grace_ms(server) / SECOND_MS);
    return TRUE;
}

void restart_finish_saving(Server *server)
{
    hub_finish_saving(server->hub);
    guint n_matches = hub_count_running_matches(server->hub);
    if (n_matches)
        log_event(LOG_KIND_INFO, "saving", "saving live matches for the next start: %u", n_matches);
}

void restart_show_matches(Server *server)
{
    g_autoptr(GPtrArray) matches = hub_list_matches(server->hub, G_MAXUINT);
    for (guint i = matches->len; i-- > 0;) {
        const Match *match = matches->pdata[i];
        web_match_changed(server->web, match, MATCH_STARTED);
        if (match->reason != REASON_NONE)
            web_match_changed(server->web, match, MATCH_ENDED);
    }
}
