/* Matches whose players need not be connected: those restored from a saved copy, and those
 * arranged between two names. */
#include "core/hub_private.h"

#include "base/error.h"

static SavedSeat save_seat(const SeriesSeat *seat)
{
    if (seat->holder == HOLDER_HOUSE)
        return (SavedSeat){.kind = SAVED_SEAT_HOUSE};
    if (peer_can_resume(seat->peer))
        return (SavedSeat){.kind = SAVED_SEAT_RESUMABLE, .resume_hash = seat->peer->resume_hash};
    return (SavedSeat){.kind = seat->peer->is_lab ? SAVED_SEAT_NOT_RESUMABLE : SAVED_SEAT_RESERVED};
}

static LiveMatch *find_running_match(const Hub *hub, guint64 match_id)
{
    LiveMatch *live = g_hash_table_lookup(hub->matches, &match_id);
    return live && live->phase == PHASE_PLAYING ? live : NULL;
}

gboolean hub_save_match(const Hub *hub, guint64 match_id, SavedMatch *saved)
{
    const LiveMatch *live = find_running_match(hub, match_id);
    if (!live)
        return FALSE;
    const Series *series = live->series;
    *saved = (SavedMatch){
        .match = live->match,
        .seats = {save_seat(&series->seats[SEAT_FIRST]), save_seat(&series->seats[SEAT_SECOND])},
        .house_level = series->house_level,
        .is_arranged = live->is_arranged,
        .series_tally = series->stats.tally,
        .series_last_mover = series->stats.last_mover,
    };
    if (timer_is_running(&live->deadline))
        match_spend_time(&saved->match, timers_now_ms(hub->timers) - live->turn_started_ms);
    return TRUE;
}

/* Why the match cannot be restored, or NULL. A saved match comes from a file, so it is checked. */
static const char *restore_refusal(const Hub *hub, const SavedMatch *saved)
{
    if (saved->match.reason != REASON_NONE)
        return "it has ended";
    if (saved->match.id == 0 || g_hash_table_contains(hub->matches, &saved->match.id))
        return "its number is not free";
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const SavedSeat *own = &saved->seats[seat];
        const SavedSeat *other = &saved->seats[seat_other(seat)];
        const char *hash = own->resume_hash.text;
        if (own->kind == SAVED_SEAT_HOUSE && other->kind == SAVED_SEAT_HOUSE)
            return "the house has both seats";
        if (saved->match.provisional && own->kind != SAVED_SEAT_HOUSE &&
            own->kind != SAVED_SEAT_NOT_RESUMABLE)
            return "only a lab client's board can be provisional";
        if (own->kind != SAVED_SEAT_HOUSE && !name_is_well_formed(saved->match.names[seat]))
            return "a player's name is not valid";
        if (own->kind == SAVED_SEAT_RESUMABLE &&
            (!*hash || g_hash_table_contains(hub->resumable, hash) ||
             g_str_equal(hash, other->resume_hash.text)))
            return "a resume code is missing or in use";
    }
    return NULL;
}

gboolean hub_restore_match(Hub *hub, const SavedMatch *saved, gint64 wait_ms, GError **error)
{
    const Match *match = &saved->match;
    const char *refusal = restore_refusal(hub, saved);
    if (refusal)
        return fail(error, "cannot restore match %" G_GUINT64_FORMAT ": %s", match->id, refusal);

    Series *series = series_new(hub, match->names[SEAT_FIRST], match->names[SEAT_SECOND]);
    series->house_level = saved->house_level;
    series->stats.tally = saved->series_tally;
    series->stats.last_mover = saved->series_last_mover;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const SavedSeat *saved_seat = &saved->seats[seat];
        const SecretHash *hash =
            saved_seat->kind == SAVED_SEAT_RESUMABLE ? &saved_seat->resume_hash : NULL;
        if (saved_seat->kind == SAVED_SEAT_HOUSE)
            series->seats[seat].holder = HOLDER_HOUSE;
        else if (saved_seat->kind == SAVED_SEAT_NOT_RESUMABLE)
            series->is_over = TRUE;
        else
            series_seat_peer(series, seat, peer_expect(hub, match->names[seat], hash, wait_ms));
    }
    LiveMatch *live = live_match_open(series, match);
    live->is_arranged = saved->is_arranged;
    if (series->is_over)
        live_match_end(live, SEAT_NONE, REASON_ABORTED,
                       "the server restarted, and a lab client cannot resume");
    else
        referee_continue_turn(live);
    series_unref(series);
    return TRUE;
}

static gboolean check_can_sit(const Peer *peer, GError **error)
{
    if (peer->is_joining)
        return refuse(error, REFUSAL_BUSY, "%s has not been welcomed yet", peer_name(peer));
    return lobby_check_idle(peer, error);
}

static gboolean check_pairing(const HubPairing *pairing, GError **error)
{
    if (name_equal(pairing->names[SEAT_FIRST], pairing->names[SEAT_SECOND]))
        return refuse(error, REFUSAL_BAD_NAME, "a player cannot be paired with itself");
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const Peer *peer = pairing->peers[seat];
        g_autoptr(GError) cause = NULL;
        if (!name_check(pairing->names[seat], &cause))
            return refuse(error, REFUSAL_BAD_NAME, "%s", cause->message);
        g_assert(!peer || name_equal(peer_name(peer), pairing->names[seat]));
        if (peer && !check_can_sit(peer, error))
            return FALSE;
    }
    return TRUE;
}

guint64 hub_arrange_match(Hub *hub, const HubPairing *pairing, GError **error)
{
    if (!check_pairing(pairing, error) || !live_match_reserve(hub, error))
        return 0;
    Peer *peers[2];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        peers[seat] = pairing->peers[seat]
                          ?: peer_expect(hub, pairing->names[seat], NULL, pairing->no_show_ms);
    Series *series = series_new(hub, peer_name(peers[SEAT_FIRST]), peer_name(peers[SEAT_SECOND]));
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        series_seat_peer(series, seat, peers[seat]);
    LiveMatch *live = live_match_start(series, pairing->rules, pairing->clock);
    live->is_arranged = TRUE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        series_catch_up(peers[seat]);
    series_unref(series);
    return live->match.id;
}

static Peer *find_absent_player(const LiveMatch *live, const char *name)
{
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        Peer *peer = live->series->seats[seat].peer;
        if (peer->presence != PRESENCE_CONNECTED && name_equal(peer_name(peer), name))
            return peer;
    }
    return NULL;
}

gboolean peer_take_seat(Peer *peer, guint64 match_id, GError **error)
{
    if (!check_can_sit(peer, error))
        return FALSE;
    LiveMatch *live = find_running_match(peer->hub, match_id);
    Peer *absent = live && live->is_arranged ? find_absent_player(live, peer_name(peer)) : NULL;
    if (!absent)
        return refuse(error, REFUSAL_NO_MATCH, "match %" G_GUINT64_FORMAT " keeps no seat for %s",
                      match_id, peer_name(peer));
    series_seat_peer(live->series, absent->seat, peer);
    live_match_add_player(live, peer);
    absent->state = PEER_IDLE; /* So that its leaving does not end the match. */
    peer_leave(absent, NULL);
    notify(series_opponent(peer), (PeerEvent){.kind = EVENT_BACK, .name = peer_name(peer)});
    peer_catch_up(peer);
    return TRUE;
}
