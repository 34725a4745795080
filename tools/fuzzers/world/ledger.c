/* The hub's driver. It replays every match by the naive rules, as the hub reports it. */
#include "tools/fuzzers/world/world.h"

#include <string.h>

Entry *ledger_find(const Ledger *ledger, guint64 id)
{
    EXPECT(id >= 1 && id <= ledger->entries->len, "only a match that has started is spoken of");
    return ledger->entries->pdata[id - 1];
}

static void start(World *world, const Match *match)
{
    Ledger *ledger = &world->ledger;
    EXPECT(match->id == ledger->entries->len + 1, "a match starts once, under a new id");
    EXPECT(!world->is_draining && !world->is_unhealthy, "no match starts while none may");
    EXPECT(!match->rated || !name_equal(match->names[SEAT_FIRST], match->names[SEAT_SECOND]),
           "self-play is unrated");
    Entry *entry = g_new0(Entry, 1);
    entry->naive = naive_start(match->board.rules);
    g_ptr_array_add(ledger->entries, entry);
    ledger->n_open++;
}

static void check_result(const World *world, const Entry *entry, const Match *match)
{
    Outcome outcome = entry->naive.outcome;
    if (match->reason == REASON_RULES)
        EXPECT(outcome != OUTCOME_OPEN && match->winner == outcome_winner(outcome),
               "the winner is the one that the rules name");
    else
        EXPECT(match->reason != REASON_NONE &&
                   (match->winner == SEAT_NONE) == (match->reason == REASON_ABORTED),
               "a forfeit has a winner, and an abort has none");
    if (match->reason == REASON_TIMEOUT && !match->provisional)
        EXPECT(match->winner == seat_other(naive_turn(&entry->naive)) &&
                   (entry->deadline_ms == TIME_NEVER || world_now_ms(world) >= entry->deadline_ms),
               "only the mover loses on time, and not before the deadline");
    EXPECT(!match->detail || is_printable(match->detail), "a detail is printable: %s",
           match->detail);
    EXPECT(match->ended_at_ms >= match->started_at_ms, "a match ends after it starts");
    EXPECT(!entry->is_searching, "a match that ends cancels its search");
}

/* A move in a full-level player's seat comes of a message of that player's, and no other's. */
static void check_mover(const World *world, const Entry *entry)
{
    for (int actor = 0; actor < N_ACTORS; actor++) {
        const Connection *connection = &world->connections[actor];
        if (connection->entry == entry && connection->has_turn && connection->is_traced)
            EXPECT(world->last_speaker == connection, "only the mover moves");
    }
}

/* Worked out apart from tally_add(). */
static void count(Tally *tally, const Match *match)
{
    if (match->reason == REASON_ABORTED)
        return;
    tally->played++;
    tally->wins += match->winner == SEAT_FIRST;
    tally->losses += match->winner == SEAT_SECOND;
    tally->ties += match->winner == SEAT_NONE;
}

static void match_changed(void *data, const Match *match, MatchChange change)
{
    World *world = data;
    world->n_effects++;
    if (world->is_crashing)
        return;
    if (change == MATCH_STARTED && !world->is_restoring)
        start(world, match);
    Entry *entry = ledger_find(&world->ledger, match->id);
    EXPECT((entry->match.reason != REASON_NONE) ==
                   (change == MATCH_RECORDED || change == MATCH_UNRECORDED) &&
               !entry->is_recorded,
           "a match ends once, and is then recorded once");
    EXPECT(!match->provisional || !match->rated, "a guessed match is unrated");

    if (change == MATCH_MOVED) {
        check_mover(world, entry);
        naive_play(&entry->naive, board_move_name(&match->board, match->board.n_moves - 1));
    } else if (change == MATCH_CORRECTED) {
        EXPECT(entry->match.provisional, "only a guessed board is replaced");
        entry->naive = naive_replay(&match->board);
    } else if (change == MATCH_ENDED) {
        check_result(world, entry, match);
        count(&world->ledger.matches, match);
        g_queue_push_tail(&world->unsaved, entry);
    } else if (change == MATCH_RECORDED) {
        EXPECT(match->winner == entry->match.winner && match->reason == entry->match.reason,
               "a result does not change");
        entry->is_recorded = TRUE;
        world->ledger.n_open--;
    }
    naive_expect_board(&entry->naive, &match->board);
    entry->match = *match;
    entry->match.detail = NULL;
    entry->deadline_ms = TIME_NEVER;
}

static void series_ended(void *data, const SeriesStats *stats)
{
    World *world = data;
    Tally *sum = &world->ledger.series;
    world->n_effects++;
    sum->played += stats->tally.played;
    sum->wins += stats->tally.wins;
    sum->losses += stats->tally.losses;
    sum->ties += stats->tally.ties;
}

static void health_changed(void *data)
{
    World *world = data;
    world->is_unhealthy = !world->is_unhealthy;
    EXPECT(hub_is_healthy(world->hub) != world->is_unhealthy, "each change of health is reported");
}

static void start_search(void *world, const Match *match, gint64 budget_ms, guint64 seed)
{
    Entry *entry = ledger_find(&((World *)world)->ledger, match->id);
    EXPECT(!entry->is_searching && budget_ms > 0 && budget_ms <= LIMIT_HOUSE_SEARCH_MS,
           "a match has one search at a time, of bounded length");
    entry->is_searching = TRUE;
}

static void cancel_search(void *world, guint64 match_id)
{
    Entry *entry = ledger_find(&((World *)world)->ledger, match_id);
    EXPECT(entry->is_searching, "only a running search is cancelled");
    entry->is_searching = FALSE;
}

static guint64 take_match_id(void *data)
{
    World *world = data;
    return world->lacks_ids ? 0 : world->ledger.entries->len + 1;
}

/* It is set back a little every second. */
static gint64 wall_clock_ms(void *world)
{
    return HOUR_MS + world_now_ms(world) % SECOND_MS;
}

static gboolean look_up_name(void *data, const char *name)
{
    World *world = data;
    if (world->disk == DISK_FAILS)
        return FALSE;
    g_queue_push_tail(&world->lookups, g_strdup(name));
    return TRUE;
}

static Secret make_secret(void *data)
{
    World *world = data;
    Secret secret = {0};
    g_snprintf(secret.text, sizeof secret.text, "r%u", ++world->n_secrets);
    return secret;
}

const HubDriver ledger_driver = {
    .match_changed = match_changed,
    .series_ended = series_ended,
    .health_changed = health_changed,
    .start_search = start_search,
    .cancel_search = cancel_search,
    .take_match_id = take_match_id,
    .wall_clock_ms = wall_clock_ms,
    .look_up_name = look_up_name,
    .make_secret = make_secret,
};
