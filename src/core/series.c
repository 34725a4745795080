/* The matches that two players play in a row: rematches, statistics, and the end. */
#include "core/internal.h"

void series_unref(Series *series)
{
    g_rc_box_release(series);
}

static void seat_peer(Series *series, Seat seat, Peer *peer)
{
    series_leave(peer);
    g_clear_pointer(&peer->series, series_unref);
    peer->series = g_rc_box_acquire(series);
    peer->seat = seat;
    series->peers[seat] = peer;
    g_strlcpy(series->names[seat], peer_name(peer), NAME_SIZE);
    peer->name->is_remembered = TRUE;
}

static void seat_house(Series *series, Seat seat, const Opponent *opponent)
{
    series->house_seat = seat;
    if (opponent->kind == OPPONENT_HOUSE_LEVEL) {
        series->house_level = opponent->level;
        g_snprintf(series->names[seat], NAME_SIZE, "house:%s", level_name(opponent->level));
    } else {
        series->house_level = series->hub->settings.house_level;
        g_strlcpy(series->names[seat], HOUSE_NAME, NAME_SIZE);
    }
}

void series_begin(Peer *peer, Seat seat, Peer *opponent, const Seek *seek)
{
    Series *series = g_rc_box_new0(Series);
    series->hub = peer->hub;
    series->rules = seek->rules;
    series->clock = seek->clock;
    series->house_seat = series->last_mover = SEAT_NONE;
    seat_peer(series, seat, peer);
    if (opponent)
        seat_peer(series, seat_other(seat), opponent);
    else
        seat_house(series, seat_other(seat), &seek->opponent);
    live_match_start(series);
    series_unref(series);
}

static SeriesStats stats_for(const Series *series, Seat seat)
{
    SeriesStats stats =
        series_stats_new(series->names[SEAT_FIRST], series->names[SEAT_SECOND], SEAT_FIRST);
    stats.last_mover = series->last_mover;
    stats.tally = series->tally;
    return series_stats_for_seat(&stats, seat);
}

SeriesStats peer_stats(const Peer *peer)
{
    return peer->series ? stats_for(peer->series, peer->seat) : (SeriesStats){.seat = SEAT_NONE};
}

Peer *series_opponent(const Peer *peer)
{
    return peer->series->peers[seat_other(peer->seat)];
}

static void tell_of_opponent(Peer *peer, PeerEventKind kind)
{
    tell(peer, (PeerEvent){.kind = kind, .name = peer->series->names[seat_other(peer->seat)]});
}

/* A seat is kept until the last result has been announced, so that `left` follows `over`. */
static void close_if_over(Series *series)
{
    if (!series->is_over || series->current)
        return;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Peer *peer = g_steal_pointer(&series->peers[seat]);
        if (!peer)
            continue;
        tell_of_opponent(peer, EVENT_LEFT);
        if (peer->state == PEER_IDLE)
            lobby_make_idle(peer);
    }
    SeriesStats stats = stats_for(series, SEAT_FIRST);
    series->hub->driver->series_ended(series->hub->data, &stats);
}

void series_leave(Peer *peer)
{
    Series *series = peer->series;
    if (!series || series->peers[peer->seat] != peer)
        return;
    series->is_over = TRUE;
    /* One that may yet resume stays seated, to be set free when the result is announced. */
    if (!series->current || !peer->presence)
        series->peers[peer->seat] = NULL;
    close_if_over(series);
}

void series_match_announced(Series *series)
{
    series->current = NULL;
    close_if_over(series);
}

void series_catch_up(Peer *peer)
{
    const Series *series = peer->series;
    const Peer *opponent = series_opponent(peer);
    if (series->is_over) {
        if (!series->current)
            tell_of_opponent(peer, EVENT_LEFT);
    } else if (opponent && !opponent->listener) {
        tell_of_opponent(peer, EVENT_AWAY);
    } else if (series->wants_again[seat_other(peer->seat)]) {
        tell_of_opponent(peer, EVENT_OFFER);
    }
}

gboolean peer_again(Peer *peer, GError **error)
{
    Series *series = peer->series;
    if (!lobby_check_idle(peer, error))
        return FALSE;
    if (!series || series->is_over)
        return refuse(error, REFUSAL_NO_MATCH, "%s; say play to start one",
                      series ? "that series is over" : "there is no series to go on with");
    if (!live_match_check_available(peer->hub, error))
        return FALSE;

    Seat other = seat_other(peer->seat);
    if (other == series->house_seat || series->wants_again[other]) {
        if (!live_match_reserve(peer->hub, error))
            return FALSE;
        series->wants_again[other] = series->wants_again[peer->seat] = FALSE;
        series->has_offered[other] = series->has_offered[peer->seat] = FALSE;
        live_match_start(series);
        return TRUE;
    }
    /* The opponent does not hear of a cancel, so one offer says it all. */
    if (!series->has_offered[peer->seat])
        tell_of_opponent(series->peers[other], EVENT_OFFER);
    series->wants_again[peer->seat] = series->has_offered[peer->seat] = TRUE;
    return TRUE;
}
