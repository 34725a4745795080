/* A match's life in the hub: started, ended, recorded and announced. referee.c runs its turns. */
#include "core/hub_private.h"

static void clear(void *data)
{
    LiveMatch *live = data;
    timer_stop(&live->deadline);
    timer_stop(&live->pace);
    series_unref(live->series);
    g_free(live->match.detail);
}

void live_match_unref(LiveMatch *live)
{
    g_rc_box_release_full(live, clear);
}

/* Brings what only spectators need up to date. Returns whether it has news for them. */
static gboolean note_presence(LiveMatch *live, gboolean is_new_turn)
{
    const Hub *hub = live->series->hub;
    Match *match = &live->match;
    gboolean is_running = is_new_turn || timer_is_running(&live->deadline);
    gboolean has_changed = FALSE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const Peer *peer = live->series->seats[seat].peer;
        gboolean is_away = peer && peer->presence != PRESENCE_CONNECTED;
        has_changed |= is_away != match->is_away[seat];
        match->is_away[seat] = is_away;
        if (is_away && peer->presence == PRESENCE_EXPECTED && seat == match_turn(match))
            is_running = FALSE;
    }
    if (!is_new_turn && !has_changed && is_running == (match->clock_started_at_ms != 0))
        return FALSE;
    gint64 spent_ms = is_new_turn ? 0 : timers_now_ms(hub->timers) - live->turn_started_ms;
    match->clock_started_at_ms = is_running ? hub->driver->wall_clock_ms(hub->data) - spent_ms : 0;
    return TRUE;
}

/* MATCH_PRESENCE may be reported on suspicion: it is passed on only if something has changed. */
void live_match_report(LiveMatch *live, MatchChange change)
{
    Hub *hub = live->series->hub;
    if (live->is_saved_for_restart)
        return;
    gboolean has_news =
        live->phase == PHASE_PLAYING && note_presence(live, change != MATCH_PRESENCE);
    if (change == MATCH_PRESENCE && !has_news)
        return;
    if (change == MATCH_ENDED)
        saving_note_result(live->series);
    else if (live->phase == PHASE_PLAYING && change != MATCH_PRESENCE)
        saving_note_change(live->series);
    hub->driver->match_changed(hub->data, &live->match, change);
}

gboolean hub_is_healthy(const Hub *hub)
{
    return hub->n_unrecorded == 0 && !hub->has_recording_stopped;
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
    return hub->spare_id ||
           refuse(error, REFUSAL_UNAVAILABLE,
                  "the server cannot give a new match its number just now; try again soon");
}

void live_match_add_player(LiveMatch *live, Peer *peer)
{
    g_clear_pointer(&peer->match, live_match_unref);
    peer->match = g_rc_box_acquire(live);
    peer->state = PEER_PLAYING;
}

LiveMatch *live_match_find_running(const Hub *hub, guint64 match_id)
{
    LiveMatch *live = g_hash_table_lookup(hub->matches, &match_id);
    return live && live->phase == PHASE_PLAYING ? live : NULL;
}

/* A copy of the match, of which neither the hub nor a player knows yet. */
LiveMatch *live_match_new(Series *series, const Match *match)
{
    LiveMatch *live = g_rc_box_new0(LiveMatch);
    live->match = *match;
    live->series = g_rc_box_acquire(series);
    live->order_link.data = live;
    timer_init(&live->deadline, series->hub->timers, referee_on_deadline, live);
    timer_init(&live->pace, series->hub->timers, referee_on_pace, live);
    series->id = series->id ?: match->id;
    return live;
}

/* Makes a copy of the match the series' current one, and tells everyone. No turn begins. */
LiveMatch *live_match_open(Series *series, const Match *match)
{
    Hub *hub = series->hub;
    LiveMatch *live = series->current = live_match_new(series, match);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (series->seats[seat].holder != HOLDER_PLAYER)
            continue;
        Peer *peer = series->seats[seat].peer;
        live_match_add_player(live, peer);
        live->names[seat] = peer->name;
        peer->name->n_open_matches++;
    }
    g_hash_table_insert(hub->matches, &live->match.id, live);
    g_queue_push_head_link(&hub->match_order, &live->order_link);
    if (*match->tournament.name)
        rounds_note_start(live);
    live_match_report(live, MATCH_STARTED);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        live_match_replay(live, series->seats[seat].peer, seat);
    watch_match_started(live);
    return live;
}

/* The place is NULL outside a tournament. */
LiveMatch *live_match_start(Series *series, const GameRules *rules, TimeControl clock,
                            const TournamentPlace *place)
{
    Hub *hub = series->hub;
    const char *first = series->stats.names[SEAT_FIRST];
    const char *second = series->stats.names[SEAT_SECOND];
    Match match = match_start(hub->spare_id, board_start(rules), first, second,
                              hub->driver->wall_clock_ms(hub->data));
    hub->spare_id = 0;
    match_set_time_control(&match, clock);
    match_begin_turn(&match, hub->settings.turn_time_ms);
    if (place)
        match.tournament = *place;
    Seat house = series_house_seat(series);
    match.provisional =
        house != SEAT_NONE && series->seats[seat_other(house)].peer->has_provisional_boards;
    match.rated = !match.provisional && !name_equal(first, second);
    LiveMatch *live = live_match_open(series, &match);
    referee_next_turn(live);
    return live;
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
    /* A client of the first release gives up if a match starts while it is in another. */
    if (!live->may_be_outdated)
        notify(peer, (PeerEvent){.kind = EVENT_START, .match = match, .seat = seat});
    for (int ply = 0; ply < match->board.n_moves; ply++)
        notify(peer, (PeerEvent){.kind = EVENT_MOVED, .match = match, .seat = seat, .ply = ply});
    if (live->phase > PHASE_RECORDING)
        notify(peer, over_event(live, seat));
}

void live_match_end(LiveMatch *live, Seat winner, Reason reason, const char *detail)
{
    Hub *hub = live->series->hub;
    Match *match = &live->match;
    g_assert(live->phase == PHASE_PLAYING);
    referee_cancel_search(live);
    live->phase = PHASE_RECORDING;
    g_autofree char *both = NULL;
    if (match->is_house_hurried && reason != REASON_ABORTED)
        both = g_strconcat(detail ?: "", detail ? "; " : "", HOUSE_HURRIED_TEXT, NULL);
    match_end(match, winner, reason, both ?: detail, hub->driver->wall_clock_ms(hub->data));
    series_stats_count_match(&live->series->stats, match);
    timer_stop(&live->pace);
    if (live->director)
        rounds_note_end(live);
    timer_start(&live->deadline, LIMIT_RECORDING_MS);
    live_match_report(live, MATCH_ENDED);
}

static void announce(LiveMatch *live)
{
    Series *series = live->series;
    timer_stop(&live->deadline);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Peer *peer = series->seats[seat].peer;
        if (!peer)
            continue;
        g_clear_pointer(&peer->timeout_detail, g_free);
        peer->state = PEER_IDLE;
        notify(peer, over_event(live, seat));
        lobby_make_idle(peer);
        director_wake(peer->director);
    }
    if (live->director)
        rounds_note_announced(live);
    series_match_announced(series);
    watch_notify_all(live, over_event(live, SEAT_NONE));
    watch_match_announced(live);
}

void live_match_recording_overdue(LiveMatch *live)
{
    Hub *hub = live->series->hub;
    live->phase = PHASE_UNRECORDED;
    if (hub->n_unrecorded++ == 0)
        hub->driver->health_changed(hub->data);
    live_match_report(live, MATCH_UNRECORDED);
    announce(live);
}

void hub_recording_failed(Hub *hub)
{
    for (GList *link = hub->match_order.tail; link; link = link->prev) {
        if (((LiveMatch *)link->data)->phase == PHASE_RECORDING)
            live_match_recording_overdue(link->data);
    }
}

void hub_recording_stopped(Hub *hub)
{
    hub->has_recording_stopped = TRUE;
    hub_recording_failed(hub);
}

static void release_names(LiveMatch *live)
{
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        NameEntry *entry = g_steal_pointer(&live->names[seat]);
        if (!entry)
            continue;
        entry->n_open_matches--;
        names_release(live->series->hub, entry);
    }
}

void hub_recorded(Hub *hub, guint64 match_id)
{
    LiveMatch *live = g_hash_table_lookup(hub->matches, &match_id);
    g_assert(live && live->phase != PHASE_PLAYING);
    gboolean was_announced = live->phase == PHASE_UNRECORDED;
    live->phase = PHASE_RECORDED;
    live_match_report(live, MATCH_RECORDED);
    if (!was_announced) {
        announce(live);
    } else if (--hub->n_unrecorded == 0) {
        hub->driver->health_changed(hub->data);
        directors_wake_all(hub);
    }
    release_names(live);
    g_queue_unlink(&hub->match_order, &live->order_link);
    g_hash_table_remove(hub->matches, &match_id);
}
