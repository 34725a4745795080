/* Matches whose players need not be connected: those restored from a saved copy, and those
 * arranged between two names. */
#include "core/hub_private.h"

#include "base/error.h"
#include "core/director.h"

/* Whether the resume code belongs to a player who cannot have moved on to this match. */
static gboolean is_code_taken(const Hub *hub, const char *hash, const Match *match)
{
    const Peer *holder = g_hash_table_lookup(hub->resumable, hash);
    return holder && (holder->presence != PRESENCE_EXPECTED || holder->state != PEER_IDLE ||
                      holder->match->match.id >= match->id);
}

/* Why the match cannot be restored, or NULL. A saved match comes from a file, so it is checked. */
static const char *restore_refusal(const Hub *hub, const SavedMatch *saved)
{
    const Match *match = &saved->match;
    if (match->id == 0 || g_hash_table_contains(hub->matches, &match->id))
        return "its number is not free";
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const SavedSeat *own = &saved->seats[seat];
        const SavedSeat *other = &saved->seats[seat_other(seat)];
        const char *hash = own->resume_hash.text;
        gboolean has_peer = own->kind == SAVED_SEAT_RESUMABLE || own->kind == SAVED_SEAT_RESERVED;
        if (own->kind == SAVED_SEAT_HOUSE && other->kind == SAVED_SEAT_HOUSE)
            return "the built-in bot plays both sides";
        if (match->provisional && has_peer)
            return "only a lab client's board can be provisional";
        if (has_peer ? !name_is_well_formed(match->names[seat]) : !*match->names[seat])
            return "a player's name is not valid";
        if (own->kind == SAVED_SEAT_RESUMABLE && (!*hash || is_code_taken(hub, hash, match) ||
                                                  g_str_equal(hash, other->resume_hash.text)))
            return "a resume code is missing or in use";
    }
    return NULL;
}

/* Returns whether someone holds the seat. */
static gboolean restore_seat(Series *series, const SavedMatch *saved, Seat seat, gint64 wait_ms)
{
    Hub *hub = series->hub;
    const SavedSeat *own = &saved->seats[seat];
    const char *name = saved->match.names[seat];
    if (own->kind == SAVED_SEAT_HOUSE) {
        series->seats[seat].holder = HOLDER_HOUSE;
    } else if (own->kind == SAVED_SEAT_RESUMABLE) {
        /* A crash may have come before it was saved that the player left its earlier series. */
        Peer *earlier = g_hash_table_lookup(hub->resumable, own->resume_hash.text);
        if (earlier)
            peer_leave(earlier, NULL);
        series_seat_peer(series, seat, peer_expect(hub, name, &own->resume_hash, wait_ms));
    } else if (own->kind == SAVED_SEAT_RESERVED && saved->match.reason == REASON_NONE) {
        series_seat_peer(series, seat, peer_expect(hub, name, NULL, wait_ms));
    }
    return series->seats[seat].holder != HOLDER_LEFT;
}

static void restore_ended_match(Series *series, const SavedMatch *saved)
{
    LiveMatch *live = live_match_new(series, &saved->match);
    live->phase = PHASE_RECORDED;
    live->is_arranged = saved->is_arranged;
    live->may_be_outdated = saved->may_have_rematch && saved->series_tally.played > 1;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (series->members[seat])
            series->members[seat]->match = g_rc_box_acquire(live);
    }
    live_match_unref(live);
    if (series->is_over || saved->is_series_over)
        series_restore_as_over(series);
    saving_note_restored(series);
}

static void restore_running_match(Series *series, const SavedMatch *saved)
{
    LiveMatch *live = live_match_open(series, &saved->match);
    live->is_arranged = saved->is_arranged;
    series->is_match_saved = series->is_saved;
    if (!series->is_over) {
        saving_note_restored(series);
        referee_continue_turn(live);
    } else if (saved->seats[SEAT_FIRST].kind == SAVED_SEAT_NOT_RESUMABLE ||
               saved->seats[SEAT_SECOND].kind == SAVED_SEAT_NOT_RESUMABLE) {
        live_match_end(live, SEAT_NONE, REASON_ABORTED,
                       "the server restarted, and a lab client cannot resume");
    } else {
        live_match_end(live, SEAT_NONE, REASON_ABORTED, "it could not go on after a restart");
    }
}

gboolean hub_restore_match(Hub *hub, const SavedMatch *saved, gint64 wait_ms, GError **error)
{
    const Match *match = &saved->match;
    const char *refusal = restore_refusal(hub, saved);
    if (refusal)
        return fail(error, "cannot restore match %" G_GUINT64_FORMAT ": %s", match->id, refusal);

    const TournamentRecord *record = hub_find_tournament(hub, match->tournament.name);
    if (record && match->reason == REASON_NONE)
        wait_ms = MAX(wait_ms, record->terms.no_show_ms);
    Series *series = series_new(hub, match->names[SEAT_FIRST], match->names[SEAT_SECOND]);
    series->id = saved->series_id;
    series->is_saved = hub->is_saving;
    series->house_level = saved->house_level;
    series->stats.tally = saved->series_tally;
    series->stats.last_mover = saved->series_last_mover;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        series->is_over |= !restore_seat(series, saved, seat, wait_ms);
    if (match->reason == REASON_NONE)
        restore_running_match(series, saved);
    else
        restore_ended_match(series, saved);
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
    LiveMatch *live = live_match_start(series, pairing->rules, pairing->clock, &pairing->place);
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
    LiveMatch *live = live_match_find_running(peer->hub, match_id);
    Peer *absent = live && live->is_arranged ? find_absent_player(live, peer_name(peer)) : NULL;
    if (!absent)
        return refuse(error, REFUSAL_NO_MATCH,
                      "match %" G_GUINT64_FORMAT " has no place kept for %s", match_id,
                      peer_name(peer));
    series_seat_peer(live->series, absent->seat, peer);
    live_match_add_player(live, peer);
    absent->state = PEER_IDLE; /* So that its leaving does not end the match. */
    peer_leave(absent, NULL);
    notify(series_opponent(peer), (PeerEvent){.kind = EVENT_BACK, .name = peer_name(peer)});
    peer_catch_up(peer);
    return TRUE;
}
