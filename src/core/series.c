/* The matches that two players play in a row: rematches, statistics, and the end. */
#include "core/hub_private.h"

void series_unref(Series *series)
{
    g_rc_box_release_full(series, (GDestroyNotify)saving_forget);
}

Series *series_new(Hub *hub, const char *first, const char *second)
{
    Series *series = g_rc_box_new0(Series);
    series->hub = hub;
    series->stats = series_stats_new(first, second, SEAT_FIRST);
    return series;
}

/* The peer is done with its latest series, and will not hear of it again. */
void series_release(Peer *peer)
{
    Series *series = peer->series;
    if (series && series->members[peer->seat] == peer) {
        series->members[peer->seat] = NULL;
        saving_note_seats(series);
    }
    g_clear_pointer(&peer->series, series_unref);
}

void series_seat_peer(Series *series, Seat seat, Peer *peer)
{
    series_leave(peer);
    series_release(peer);
    peer->series = g_rc_box_acquire(series);
    peer->seat = seat;
    series->seats[seat] = (SeriesSeat){.holder = HOLDER_PLAYER, .peer = peer};
    series->members[seat] = peer;
    saving_note_seats(series);
}

static void vacate(SeriesSeat *seat)
{
    seat->holder = HOLDER_LEFT;
    seat->peer = NULL;
}

/* For a series whose end has been reported before a restart. */
void series_restore_as_over(Series *series)
{
    series->is_over = TRUE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (series->seats[seat].holder == HOLDER_PLAYER)
            vacate(&series->seats[seat]);
    }
}

Seat series_house_seat(const Series *series)
{
    if (series->seats[SEAT_FIRST].holder == HOLDER_HOUSE)
        return SEAT_FIRST;
    return series->seats[SEAT_SECOND].holder == HOLDER_HOUSE ? SEAT_SECOND : SEAT_NONE;
}

/* The opponent is NULL for the house. */
void series_begin(Peer *peer, Seat seat, Peer *opponent, const Seek *seek)
{
    Hub *hub = peer->hub;
    Level level = hub->settings.house_level;
    char house_name[NAME_SIZE] = HOUSE_NAME;
    if (seek->opponent.kind == OPPONENT_HOUSE_LEVEL) {
        level = seek->opponent.level;
        g_snprintf(house_name, sizeof house_name, "house:%s", level_name(level));
    }
    const char *own = peer_name(peer);
    const char *other = opponent ? peer_name(opponent) : house_name;
    Series *series = seat == SEAT_FIRST ? series_new(hub, own, other) : series_new(hub, other, own);
    series->house_level = level;
    series_seat_peer(series, seat, peer);
    if (opponent)
        series_seat_peer(series, seat_other(seat), opponent);
    else
        series->seats[seat_other(seat)].holder = HOLDER_HOUSE;
    live_match_start(series, seek->rules, seek->clock, NULL);
    series_unref(series);
}

SeriesStats peer_stats(const Peer *peer)
{
    return peer->series ? series_stats_for_seat(&peer->series->stats, peer->seat)
                        : (SeriesStats){.seat = SEAT_NONE};
}

/* NULL for the house, and for one who has left. */
Peer *series_opponent(const Peer *peer)
{
    return peer->series->seats[seat_other(peer->seat)].peer;
}

static void notify_about_opponent(Peer *peer, PeerEventKind kind)
{
    /* In a tournament nobody leaves: the next match starts by itself. */
    if (kind == EVENT_LEFT && peer->match && *peer->match->match.tournament.name)
        return;
    notify(peer,
           (PeerEvent){.kind = kind, .name = peer->series->stats.names[seat_other(peer->seat)]});
}

/* A seat is kept until the last result has been announced, so that `left` follows `over`. */
static void close_if_over(Series *series)
{
    if (!series->is_over || series->current)
        return;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (series->seats[seat].holder != HOLDER_PLAYER)
            continue;
        Peer *peer = series->seats[seat].peer;
        vacate(&series->seats[seat]);
        notify_about_opponent(peer, EVENT_LEFT);
        if (peer->state == PEER_IDLE)
            lobby_make_idle(peer);
    }
    /* One that was saved for the next start has not really ended. */
    Hub *hub = series->hub;
    if (hub->is_saving || !series->is_saved)
        hub->driver->series_ended(hub->data, &series->stats);
}

void series_leave(Peer *peer)
{
    Series *series = peer->series;
    if (!series || series->seats[peer->seat].peer != peer)
        return;
    series->is_over = TRUE;
    saving_note_seats(series);
    /* One that may yet resume stays seated, to be set free when the result is announced. */
    if (!series->current || peer->presence == PRESENCE_NONE)
        vacate(&series->seats[peer->seat]);
    close_if_over(series);
}

void series_match_announced(Series *series)
{
    series->current = NULL;
    saving_note_change(series);
    close_if_over(series);
}

void series_catch_up(Peer *peer)
{
    const Series *series = peer->series;
    const Peer *opponent = series_opponent(peer);
    if (series->is_over) {
        if (!series->current)
            notify_about_opponent(peer, EVENT_LEFT);
    } else if (opponent && !opponent->listener) {
        notify_about_opponent(peer, EVENT_AWAY);
    } else if (series->seats[seat_other(peer->seat)].wants_again) {
        notify_about_opponent(peer, EVENT_OFFER);
    }
}

gboolean peer_again(Peer *peer, GError **error)
{
    Series *series = peer->series;
    if (!lobby_check_idle(peer, error))
        return FALSE;
    if (!series || series->is_over)
        return refuse(error, REFUSAL_NO_MATCH, "%s; say play to start one",
                      series ? "you can no longer have a rematch"
                             : "there is no earlier match to play again");
    if (!live_match_check_available(peer->hub, error))
        return FALSE;

    Seat other = seat_other(peer->seat);
    if (series->seats[other].holder == HOLDER_HOUSE || series->seats[other].wants_again) {
        if (!live_match_reserve(peer->hub, error))
            return FALSE;
        series->seats[other].wants_again = series->seats[peer->seat].wants_again = FALSE;
        series->seats[other].has_offered = series->seats[peer->seat].has_offered = FALSE;
        /* A rematch is not arranged, and that is saved with the seats. */
        if (peer->match->is_arranged)
            saving_note_seats(series);
        const Match *previous = &peer->match->match;
        live_match_start(series, previous->board.rules, previous->clock.control, NULL);
        return TRUE;
    }
    /* The opponent does not hear of a cancel, so one offer says it all. */
    if (!series->seats[peer->seat].has_offered)
        notify_about_opponent(series->seats[other].peer, EVENT_OFFER);
    series->seats[peer->seat].wants_again = series->seats[peer->seat].has_offered = TRUE;
    return TRUE;
}
