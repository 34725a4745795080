/* What must hold of the whole hub between steps. */
#include "core/hub_private.h"
#include "tools/fuzzers/simulation/simulation.h"

#include <string.h>

static void mix(guint64 *hash, const void *bytes, size_t size)
{
    for (size_t at = 0; bytes && at + sizeof *hash <= size; at += sizeof *hash) {
        guint64 word = 0;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        *hash = rng_from_seed(*hash ^ word).state;
    }
}

/* A timer's place in the heap moves when any other timer is set, so only whether it runs counts. */
static void mix_with_timer(guint64 *hash, const void *owner, size_t size, size_t timer_offset)
{
    if (!owner)
        return;
    g_autofree void *copy = g_memdup2(owner, size);
    Timer *timer = G_STRUCT_MEMBER_P(copy, timer_offset);
    timer->slot = timer_is_running(timer);
    mix(hash, copy, size);
}

/* The hub's own bytes, since much that a command could disturb does not show from outside: an
 * offer, a place in a queue, a clock. */
guint64 hub_fingerprint(const Simulation *sim)
{
    const Hub *hub = sim->hub;
    guint64 hash = sim->n_effects + ((guint64)g_hash_table_size(hub->names) << 32);
    mix_with_timer(&hash, hub, sizeof *hub, offsetof(Hub, save_timer));
    for (Presence presence = 0; presence < PRESENCE_GONE; presence++) {
        for (const GList *link = hub->peers[presence].head; link; link = link->next) {
            const Peer *peer = link->data;
            /* Even a refused answer to a challenge lets more challenges through. */
            Peer counted;
            memcpy(&counted, peer, sizeof counted);
            counted.last_challenge_serial = counted.n_unanswered = 0;
            mix_with_timer(&hash, &counted, sizeof counted, offsetof(Peer, timeout));
            mix(&hash, peer->seek, sizeof *peer->seek);
            mix(&hash, peer->series, sizeof *peer->series);
            mix_with_timer(&hash, peer->match, sizeof *peer->match, offsetof(LiveMatch, deadline));
        }
    }
    return hash;
}

static void check_matches(const Simulation *sim)
{
    g_autoptr(GPtrArray) matches = hub_list_matches(sim->hub, G_MAXUINT);
    EXPECT(matches->len == sim->match_log.n_open &&
               matches->len == hub_count_open_matches(sim->hub),
           "a match is listed from its start until it is on disk");
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        const LoggedMatch *logged = match_log_find(&sim->match_log, match->id);
        naive_expect_board(&logged->naive, &match->board);
        EXPECT(match->reason == logged->match.reason, "the end of a match is reported");
        EXPECT(match_turn(match) == (match->reason ? SEAT_NONE : naive_turn(&logged->naive)),
               "the turn is right");
        EXPECT(match->reason || match->provisional || logged->naive.outcome == OUTCOME_OPEN,
               "a finished board ends its match");
        g_autoptr(Match) copy = match_copy(match);
        int n_moves = logged->naive.n_moves;
        EXPECT(match_last_mover(copy) == (n_moves ? copy->names[(n_moves - 1) % 2] : NULL),
               "the last mover is right");
    }
}

static void check_opponents(const Peer *one, const Peer *other)
{
    SeriesStats mine = peer_stats(one);
    SeriesStats theirs = peer_stats(other);
    EXPECT(mine.seat == seat_other(theirs.seat), "a seat has one player");
    EXPECT(mine.tally.wins == theirs.tally.losses && mine.tally.losses == theirs.tally.wins &&
               mine.tally.ties == theirs.tally.ties,
           "one player's wins are the other's losses");
}

static void check_peers(const Simulation *sim)
{
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    EXPECT(hub_list_peers(sim->hub, N_ACTORS, peers) <= N_ACTORS, "a peer has a connection");
    for (guint i = 0; i < peers->len; i++) {
        const Peer *peer = peers->pdata[i];
        if (peer_state(peer) == PEER_PLAYING)
            EXPECT(!match_log_find(&sim->match_log, peer_match(peer)->id)->is_recorded,
                   "a player is free once the result is on disk");
        for (guint j = 0; j < i; j++) {
            const Peer *other = peers->pdata[j];
            if (peer->series && peer->series == other->series)
                check_opponents(peer, other);
        }
    }
}

static void check_player(const Connection *connection)
{
    const LoggedMatch *logged = connection->logged;
    if (!logged || connection->seat == SEAT_NONE || connection->is_closing)
        return;
    EXPECT(!logged->is_recorded, "a player hears the result");
    EXPECT(connection->n_moves == logged->naive.n_moves, "a player hears every move");
    if (logged->match.reason == REASON_NONE)
        EXPECT(connection->has_turn == (connection->seat == naive_turn(&logged->naive)),
               "the mover hears that it is to move");
}

void check_invariants(const Simulation *sim)
{
    check_matches(sim);
    check_peers(sim);
    for (int actor = 0; actor < N_ACTORS; actor++)
        check_player(&sim->connections[actor]);
    EXPECT(hub_is_healthy(sim->hub) || sim->unsaved.length > 0,
           "the hub is healthy once every result is on disk");
}

void check_deadlines(const Simulation *sim)
{
    for (int actor = 0; actor < N_ACTORS; actor++) {
        const LoggedMatch *logged = sim->connections[actor].logged;
        EXPECT(!logged || logged->deadline_ms > simulation_now_ms(sim), "a deadline ends the turn");
    }
}

/* Everyone has long since gone. */
void check_nothing_is_left(const Simulation *sim)
{
    const MatchLog *match_log = &sim->match_log;
    EXPECT(match_log->n_open == 0, "every match ends");
    EXPECT(memcmp(&match_log->matches, &match_log->series, sizeof(Tally)) == 0,
           "each result counts in one series, as a win and a loss or as a tie");
    EXPECT(timers_next_due_ms(sim->timers) == TIME_NEVER &&
               g_hash_table_size(sim->hub->resumable) == 0 &&
               g_hash_table_size(sim->saved_series) == 0 &&
               g_hash_table_size(sim->hub->open_seeks) == 0,
           "nothing is kept for those who have gone");
    g_autoptr(GList) names = g_hash_table_get_values(sim->hub->names);
    for (const GList *link = names; link; link = link->next)
        EXPECT(((NameEntry *)link->data)->token_hash, "only a registered name outlives its users");
}
