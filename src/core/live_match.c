/* A match's life in the hub: started, ended, recorded and announced. referee.c runs its turns. */
#include "core/internal.h"

static void clear(void *data)
{
    LiveMatch *live = data;
    timer_stop(&live->deadline);
    series_unref(live->series);
    g_free(live->match.detail);
}

void live_match_unref(LiveMatch *live)
{
    g_rc_box_release_full(live, clear);
}

void live_match_report(LiveMatch *live, MatchChange change)
{
    Hub *hub = live->series->hub;
    hub->driver->match_changed(hub->data, &live->match, change);
}

gboolean hub_is_healthy(const Hub *hub)
{
    return hub->n_unrecorded == 0;
}

gboolean live_match_check_available(const Hub *hub, GError **error)
{
    if (hub->is_draining)
        return refuse(error, REFUSAL_UNAVAILABLE, "the server is stopping and starts no matches");
    if (!hub_is_healthy(hub))
        return refuse(error, REFUSAL_UNAVAILABLE,
                      "the server cannot save results just now; try again soon");
    return TRUE;
}

/* After this, live_match_start() cannot fail. */
gboolean live_match_reserve(Hub *hub, GError **error)
{
    if (!live_match_check_available(hub, error))
        return FALSE;
    if (!hub->spare_id)
        hub->spare_id = hub->driver->take_match_id(hub->data);
    return hub->spare_id || refuse(error, REFUSAL_UNAVAILABLE,
                                   "the server cannot number a match just now; try again soon");
}

void live_match_start(Series *series)
{
    Hub *hub = series->hub;
    LiveMatch *live = series->current = g_rc_box_new0(LiveMatch);
    live->series = g_rc_box_acquire(series);
    live->order_link.data = live;
    timer_init(&live->deadline, hub->timers, referee_on_deadline, live);

    Match *match = &live->match;
    match->id = hub->spare_id;
    hub->spare_id = 0;
    match->board = board_start(series->rules);
    match->winner = SEAT_NONE;
    match->started_at_ms = hub->driver->wall_clock_ms(hub->data);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        g_strlcpy(match->names[seat], series->names[seat], NAME_SIZE);
        live->clock_left_ms[seat] = series->clock.base_ms;
        Peer *peer = series->peers[seat];
        if (!peer)
            continue;
        g_clear_pointer(&peer->match, live_match_unref);
        peer->match = g_rc_box_acquire(live);
        peer->state = PEER_PLAYING;
        match->provisional |= peer->is_guessing && series->house_seat != SEAT_NONE;
    }
    match->rated = !match->provisional && !name_equal(match->names[0], match->names[1]);

    g_hash_table_insert(hub->matches, &match->id, live);
    g_queue_push_head_link(&hub->match_order, &live->order_link);
    live_match_report(live, MATCH_STARTED);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        live_match_replay(live, series->peers[seat], seat);
    watch_match_started(live);
    referee_next_turn(live);
}

static PeerEvent over_event(const LiveMatch *live, Seat seat)
{
    return (PeerEvent){.kind = EVENT_OVER,
                       .match = &live->match,
                       .seat = seat,
                       .recorded = live->phase == PHASE_RECORDED};
}

void live_match_replay(LiveMatch *live, Peer *peer, Seat seat)
{
    const Match *match = &live->match;
    tell(peer, (PeerEvent){.kind = EVENT_START, .match = match, .seat = seat});
    for (int ply = 0; ply < match->board.n_moves; ply++)
        tell(peer, (PeerEvent){.kind = EVENT_MOVED, .match = match, .seat = seat, .ply = ply});
    if (live->phase > PHASE_RECORDING)
        tell(peer, over_event(live, seat));
}

void live_match_end(LiveMatch *live, Seat winner, Reason reason, const char *detail)
{
    Hub *hub = live->series->hub;
    Match *match = &live->match;
    g_assert(live->phase == PHASE_PLAYING);
    if (live->is_searching)
        hub->driver->cancel_search(hub->data, match->id);
    live->is_searching = FALSE;
    live->phase = PHASE_RECORDING;
    match->winner = winner;
    match->reason = reason;
    match->detail = g_strdup(detail);
    /* The wall clock may have been set back. */
    match->ended_at_ms = MAX(hub->driver->wall_clock_ms(hub->data), match->started_at_ms);
    tally_add(&live->series->tally, match_result_for(match, SEAT_FIRST));
    timer_start(&live->deadline, LIMIT_RECORDING_MS);
    live_match_report(live, MATCH_ENDED);
}

static void announce(LiveMatch *live)
{
    Series *series = live->series;
    timer_stop(&live->deadline);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Peer *peer = series->peers[seat];
        if (!peer)
            continue;
        g_clear_pointer(&peer->timeout_detail, g_free);
        peer->state = PEER_IDLE;
        tell(peer, over_event(live, seat));
        lobby_make_idle(peer);
    }
    series_match_announced(series);
    watch_tell_all(live, over_event(live, SEAT_NONE));
    watch_match_announced(live);
}

void live_match_recording_overdue(LiveMatch *live)
{
    Hub *hub = live->series->hub;
    live->phase = PHASE_UNRECORDED;
    if (hub->n_unrecorded++ == 0)
        hub->driver->health_changed(hub->data);
    announce(live);
}

void hub_recording_failed(Hub *hub)
{
    for (GList *link = hub->match_order.tail; link; link = link->prev) {
        if (((LiveMatch *)link->data)->phase == PHASE_RECORDING)
            live_match_recording_overdue(link->data);
    }
}

void hub_recorded(Hub *hub, guint64 match_id)
{
    LiveMatch *live = g_hash_table_lookup(hub->matches, &match_id);
    g_assert(live && live->phase != PHASE_PLAYING);
    gboolean was_announced = live->phase == PHASE_UNRECORDED;
    live->phase = PHASE_RECORDED;
    live_match_report(live, MATCH_RECORDED);
    if (!was_announced)
        announce(live);
    else if (--hub->n_unrecorded == 0)
        hub->driver->health_changed(hub->data);
    g_queue_unlink(&hub->match_order, &live->order_link);
    g_hash_table_remove(hub->matches, &match_id);
}
