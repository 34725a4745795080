/* Keeps a saved copy of every series that someone could come back to. A change is handed to the
 * driver only once it has stood for a moment, so a fast match ends before it is ever saved. */
#include "core/hub_private.h"

static SavedSeat save_seat(const Series *series, Seat seat)
{
    const Peer *peer = series->members[seat];
    if (series->seats[seat].holder == HOLDER_HOUSE)
        return (SavedSeat){.kind = SAVED_SEAT_HOUSE};
    if (!peer)
        return (SavedSeat){.kind = SAVED_SEAT_LEFT};
    if (peer_can_resume(peer))
        return (SavedSeat){.kind = SAVED_SEAT_RESUMABLE, .resume_hash = peer->resume_hash};
    return (SavedSeat){.kind = peer->is_lab ? SAVED_SEAT_NOT_RESUMABLE : SAVED_SEAT_RESERVED};
}

static void describe(const LiveMatch *live, SavedMatch *saved)
{
    const Series *series = live->series;
    *saved = (SavedMatch){
        .match = live->match,
        .seats = {save_seat(series, SEAT_FIRST), save_seat(series, SEAT_SECOND)},
        .house_level = series->house_level,
        .is_arranged = live->is_arranged,
        .series_id = series->id,
        .series_tally = series->stats.tally,
        .series_last_mover = series->stats.last_mover,
        .is_series_over = series->is_over,
    };
    saved->match.detail = NULL;
    if (live->phase == PHASE_PLAYING && timer_is_running(&live->deadline))
        match_spend_time(&saved->match, timers_now_ms(series->hub->timers) - live->turn_started_ms);
}

gboolean hub_save_match(const Hub *hub, guint64 match_id, SavedMatch *saved)
{
    const LiveMatch *live = live_match_find_running(hub, match_id);
    if (live)
        describe(live, saved);
    return live != NULL;
}

/* The latest match, if it is being played or a resume could tell of it. */
static const LiveMatch *match_to_keep(const Series *series)
{
    if (series->current && series->current->phase == PHASE_PLAYING)
        return series->current;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (series->members[seat] && peer_can_resume(series->members[seat]))
            return series->members[seat]->match;
    }
    return NULL;
}

static void mark_unchanged(Series *series)
{
    if (series->changed_link.data)
        g_queue_unlink(&series->hub->changed, &series->changed_link);
    series->changed_link.data = NULL;
}

static void forget(Series *series)
{
    Hub *hub = series->hub;
    if (series->is_saved)
        hub->driver->save(hub->data, &(SavedMatch){.series_id = series->id}, FORGET_SERIES);
    series->is_saved = series->is_match_saved = FALSE;
}

static void save(Series *series, gboolean is_with_result)
{
    Hub *hub = series->hub;
    const LiveMatch *live = match_to_keep(series);
    mark_unchanged(series);
    if (!live) {
        forget(series);
        return;
    }
    gboolean is_playing = live->phase == PHASE_PLAYING;
    SaveParts parts = is_playing ? SAVE_MATCH : SAVE_TOTALS;
    if (!series->is_saved || series->have_seats_changed)
        parts |= SAVE_SEATS;
    if (series->is_match_saved && !is_playing)
        parts |= FORGET_MATCH;
    SavedMatch saved;
    describe(live, &saved);
    saved.may_have_rematch = is_with_result;
    hub->driver->save(hub->data, &saved, parts);
    series->is_saved = TRUE;
    series->is_match_saved = is_playing;
    series->have_seats_changed = FALSE;
}

static void save_changes_until(Hub *hub, gint64 until_ms)
{
    for (Series *series = NULL;
         (series = g_queue_peek_head(&hub->changed)) && series->changed_at_ms <= until_ms;)
        save(series, FALSE);
    hub->driver->flush_saves(hub->data);
}

static void plan_batch(Hub *hub)
{
    if (!timer_is_running(&hub->save_timer))
        timer_start(&hub->save_timer, LIMIT_SAVE_BATCH_MS);
}

void saving_on_timer(void *data)
{
    Hub *hub = data;
    /* While the disk fails, changes wait here, where a later one replaces an earlier. */
    if (hub_is_healthy(hub))
        save_changes_until(hub, timers_now_ms(hub->timers) - LIMIT_SAVE_AGE_MS);
    if (hub->changed.head || !hub_is_healthy(hub))
        plan_batch(hub);
}

void saving_note_change(Series *series)
{
    Hub *hub = series->hub;
    if (!hub->is_saving || series->changed_link.data)
        return;
    series->changed_at_ms = timers_now_ms(hub->timers);
    series->changed_link.data = series;
    g_queue_push_tail_link(&hub->changed, &series->changed_link);
    plan_batch(hub);
}

void saving_note_seats(Series *series)
{
    series->have_seats_changed = TRUE;
    saving_note_change(series);
}

void saving_note_result(Series *series)
{
    if (series->hub->is_saving)
        save(series, TRUE);
}

void saving_note_restored(Series *series)
{
    mark_unchanged(series);
    series->have_seats_changed = FALSE;
}

void saving_forget(Series *series)
{
    mark_unchanged(series);
    if (series->hub->is_saving && series->is_saved) {
        forget(series);
        plan_batch(series->hub);
    }
}

void saving_stop(Hub *hub)
{
    hub->is_saving = FALSE;
    timer_stop(&hub->save_timer);
    while (hub->changed.head)
        mark_unchanged(hub->changed.head->data);
}

void hub_start_saving(Hub *hub)
{
    hub->is_saving = TRUE;
}

static gboolean has_lab_client(const Series *series)
{
    return save_seat(series, SEAT_FIRST).kind == SAVED_SEAT_NOT_RESUMABLE ||
           save_seat(series, SEAT_SECOND).kind == SAVED_SEAT_NOT_RESUMABLE;
}

void hub_suspend(Hub *hub)
{
    hub->is_draining = hub->is_suspended = TRUE;
    for (GList *link = hub->match_order.tail; link; link = link->prev) {
        LiveMatch *live = link->data;
        if (live->phase != PHASE_PLAYING)
            continue;
        if (has_lab_client(live->series)) {
            live_match_end(live, SEAT_NONE, REASON_ABORTED, "the server stopped");
        } else {
            referee_stop_turn(live);
            saving_note_change(live->series);
        }
    }
}

gboolean hub_is_suspended(const Hub *hub)
{
    return hub->is_suspended;
}

void hub_finish_saving(Hub *hub)
{
    save_changes_until(hub, TIME_NEVER);
    saving_stop(hub);
    for (GList *link = hub->match_order.head; link; link = link->next) {
        LiveMatch *live = link->data;
        live->is_saved_for_restart = live->phase == PHASE_PLAYING;
    }
}
