/* What must hold of the whole hub between steps. */
#include "core/hub_private.h"
#include "tools/fuzzers/world/world.h"

#include <string.h>

static void mix(guint64 *hash, const void *bytes, size_t size)
{
    for (size_t at = 0; bytes && at + sizeof *hash <= size; at += sizeof *hash) {
        guint64 word = 0;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        *hash = rng_from_seed(*hash ^ word).state;
    }
}

/* The hub's own bytes, since much that a command could disturb does not show from outside: an
 * offer, a place in a queue, a clock. */
guint64 audit_fingerprint(const World *world)
{
    const Hub *hub = world->hub;
    guint64 hash = world->n_effects + ((guint64)g_hash_table_size(hub->names) << 32);
    mix(&hash, hub, sizeof *hub);
    for (Presence presence = 0; presence < PRESENCE_GONE; presence++) {
        for (const GList *link = hub->peers[presence].head; link; link = link->next) {
            const Peer *peer = link->data;
            /* Even a refused answer to a challenge lets more challenges through. */
            Peer counted;
            memcpy(&counted, peer, sizeof counted);
            counted.last_challenge_serial = counted.n_unanswered = 0;
            mix(&hash, &counted, sizeof counted);
            mix(&hash, peer->seek, sizeof *peer->seek);
            mix(&hash, peer->series, sizeof *peer->series);
            mix(&hash, peer->match, sizeof *peer->match);
        }
    }
    return hash;
}

static void audit_matches(const World *world)
{
    g_autoptr(GPtrArray) matches = hub_list_matches(world->hub, G_MAXUINT);
    EXPECT(matches->len == world->ledger.n_open &&
               matches->len == hub_count_open_matches(world->hub),
           "a match is listed from its start until it is on disk");
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        const Entry *entry = ledger_find(&world->ledger, match->id);
        naive_expect_board(&entry->naive, &match->board);
        EXPECT(match->reason == entry->match.reason, "the end of a match is reported");
        EXPECT(match_turn(match) == (match->reason ? SEAT_NONE : naive_turn(&entry->naive)),
               "the turn is right");
        EXPECT(match->reason || match->provisional || entry->naive.outcome == OUTCOME_OPEN,
               "a finished board ends its match");
        g_autoptr(Match) copy = match_copy(match);
        int n_moves = entry->naive.n_moves;
        EXPECT(match_last_mover(copy) == (n_moves ? copy->names[(n_moves - 1) % 2] : NULL),
               "the last mover is right");
    }
}

static void audit_opponents(const Peer *one, const Peer *other)
{
    SeriesStats mine = peer_stats(one);
    SeriesStats theirs = peer_stats(other);
    EXPECT(mine.seat == seat_other(theirs.seat), "a seat has one player");
    EXPECT(mine.tally.wins == theirs.tally.losses && mine.tally.losses == theirs.tally.wins &&
               mine.tally.ties == theirs.tally.ties,
           "one player's wins are the other's losses");
}

static void audit_peers(const World *world)
{
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    EXPECT(hub_list_peers(world->hub, N_ACTORS, peers) <= N_ACTORS, "a peer has a connection");
    for (guint i = 0; i < peers->len; i++) {
        const Peer *peer = peers->pdata[i];
        if (peer_state(peer) == PEER_PLAYING)
            EXPECT(!ledger_find(&world->ledger, peer_match(peer)->id)->is_recorded,
                   "a player is free once the result is on disk");
        for (guint j = 0; j < i; j++) {
            const Peer *other = peers->pdata[j];
            if (peer->series && peer->series == other->series)
                audit_opponents(peer, other);
        }
    }
}

static void audit_player(const Connection *connection)
{
    const Entry *entry = connection->entry;
    if (!entry || connection->seat == SEAT_NONE || connection->is_closing)
        return;
    EXPECT(!entry->is_recorded, "a player hears the result");
    EXPECT(connection->n_moves == entry->naive.n_moves, "a player hears every move");
    if (entry->match.reason == REASON_NONE)
        EXPECT(connection->has_turn == (connection->seat == naive_turn(&entry->naive)),
               "the mover hears that it is to move");
}

void audit_step(const World *world)
{
    audit_matches(world);
    audit_peers(world);
    for (int actor = 0; actor < N_ACTORS; actor++)
        audit_player(&world->connections[actor]);
    EXPECT(hub_is_healthy(world->hub) || world->unsaved.length > 0,
           "the hub is healthy once every result is on disk");
}

void audit_deadlines(const World *world)
{
    for (int actor = 0; actor < N_ACTORS; actor++) {
        const Entry *entry = world->connections[actor].entry;
        EXPECT(!entry || entry->deadline_ms > world_now_ms(world), "a deadline ends the turn");
    }
}

/* Everyone has long since gone. */
void audit_end(const World *world)
{
    const Ledger *ledger = &world->ledger;
    EXPECT(ledger->n_open == 0, "every match ends");
    EXPECT(memcmp(&ledger->matches, &ledger->series, sizeof(Tally)) == 0,
           "each result counts in one series, as a win and a loss or as a tie");
    EXPECT(timers_next_due_ms(world->timers) == TIME_NEVER &&
               g_hash_table_size(world->hub->resumable) == 0 &&
               g_hash_table_size(world->hub->open_seeks) == 0,
           "nothing is kept for those who have gone");
    g_autoptr(GList) names = g_hash_table_get_values(world->hub->names);
    for (const GList *link = names; link; link = link->next)
        EXPECT(((NameEntry *)link->data)->token_hash, "only a registered name outlives its users");
}
