/* The hub's driver. It replays every match by the naive rules, as the hub reports it. */
#include "tools/fuzzers/simulation/simulation.h"

#include <string.h>

LoggedMatch *match_log_find(const MatchLog *match_log, guint64 id)
{
    EXPECT(id >= 1 && id <= match_log->by_id->len, "only a match that has started is spoken of");
    return match_log->by_id->pdata[id - 1];
}

static void start(Simulation *sim, const Match *match)
{
    MatchLog *match_log = &sim->match_log;
    EXPECT(match->id == match_log->by_id->len + 1, "a match starts once, under a new id");
    EXPECT(!sim->is_draining && !sim->is_unhealthy, "no match starts while none may");
    EXPECT(!match->rated || !name_equal(match->names[SEAT_FIRST], match->names[SEAT_SECOND]),
           "self-play is unrated");
    LoggedMatch *logged = g_new0(LoggedMatch, 1);
    logged->naive = naive_start(match->board.rules);
    logged->unsaved_since_ms = TIME_NEVER;
    g_ptr_array_add(match_log->by_id, logged);
    match_log->n_open++;
}

static void check_result(const Simulation *sim, const LoggedMatch *logged, const Match *match)
{
    Outcome outcome = logged->naive.outcome;
    if (match->reason == REASON_RULES)
        EXPECT(outcome != OUTCOME_OPEN && match->winner == outcome_winner(outcome),
               "the winner is the one that the rules name");
    else
        EXPECT(match->reason != REASON_NONE &&
                   (match->winner == SEAT_NONE) == (match->reason == REASON_ABORTED),
               "a forfeit has a winner, and an abort has none");
    if (match->reason == REASON_TIMEOUT && !match->provisional)
        EXPECT(match->winner == seat_other(naive_turn(&logged->naive)) &&
                   (logged->deadline_ms == TIME_NEVER ||
                    simulation_now_ms(sim) >= logged->deadline_ms),
               "only the mover loses on time, and not before the deadline");
    EXPECT(!match->detail || is_printable(match->detail), "a detail is printable: %s",
           match->detail);
    EXPECT(match->ended_at_ms >= match->started_at_ms, "a match ends after it starts");
    EXPECT(!logged->is_searching, "a match that ends cancels its search");
}

/* A move in a full-level player's seat comes of a message of that player's, and no other's. */
static void check_mover(const Simulation *sim, const LoggedMatch *logged)
{
    for (int actor = 0; actor < N_ACTORS; actor++) {
        const Connection *connection = &sim->connections[actor];
        if (connection->logged == logged && connection->has_turn && connection->is_traced &&
            !connection->is_closing)
            EXPECT(sim->last_sender == connection, "only the mover moves");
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
    Simulation *sim = data;
    sim->n_effects++;
    if (sim->is_crashing)
        return;
    if (change == MATCH_STARTED && !sim->is_restoring)
        start(sim, match);
    LoggedMatch *logged = match_log_find(&sim->match_log, match->id);
    EXPECT((logged->match.reason != REASON_NONE) ==
                   (change == MATCH_RECORDED || change == MATCH_UNRECORDED) &&
               !logged->is_recorded,
           "a match ends once, and is then recorded once");
    EXPECT(!match->provisional || !match->rated, "a guessed match is unrated");
    EXPECT(!match->is_house_hurried || !match->rated, "a hurried match is unrated");

    if (change == MATCH_MOVED) {
        check_mover(sim, logged);
        naive_play(&logged->naive, board_move_name(&match->board, match->board.n_moves - 1));
    } else if (change == MATCH_CORRECTED) {
        EXPECT(logged->match.provisional, "only a guessed board is replaced");
        logged->naive = naive_replay(&match->board);
    } else if (change == MATCH_ENDED) {
        check_result(sim, logged, match);
        count(&sim->match_log.matches, match);
        g_queue_push_tail(&sim->unsaved, logged);
        restarts_flush(sim);
    } else if (change == MATCH_RECORDED) {
        EXPECT(match->winner == logged->match.winner && match->reason == logged->match.reason,
               "a result does not change");
        logged->is_recorded = TRUE;
        sim->match_log.n_open--;
    }
    naive_expect_board(&logged->naive, &match->board);
    logged->match = *match;
    logged->match.detail = NULL;
    logged->deadline_ms = TIME_NEVER;
    if (change != MATCH_PRESENCE) /* Who is connected is not saved. */
        logged->unsaved_since_ms = MIN(logged->unsaved_since_ms, simulation_now_ms(sim));
}

void match_log_add_tally(Tally *sum, const Tally *tally)
{
    sum->played += tally->played;
    sum->wins += tally->wins;
    sum->losses += tally->losses;
    sum->ties += tally->ties;
}

static void series_ended(void *data, const SeriesStats *stats)
{
    Simulation *sim = data;
    sim->n_effects++;
    match_log_add_tally(&sim->match_log.series, &stats->tally);
}

static void health_changed(void *data)
{
    Simulation *sim = data;
    sim->is_unhealthy = !sim->is_unhealthy;
    sim->could_save_since_ms = simulation_now_ms(sim);
    EXPECT(hub_is_healthy(sim->hub) != sim->is_unhealthy, "each change of health is reported");
}

static void start_search(void *sim, const Match *match, gint64 budget_ms, guint64 seed,
                         guint client)
{
    LoggedMatch *logged = match_log_find(&((Simulation *)sim)->match_log, match->id);
    EXPECT(!logged->is_searching && budget_ms > 0 && budget_ms <= MAX(match->clock.turn_left_ms, 1),
           "a match has one search at a time, within the turn");
    logged->is_searching = TRUE;
}

static void cancel_search(void *sim, guint64 match_id)
{
    LoggedMatch *logged = match_log_find(&((Simulation *)sim)->match_log, match_id);
    EXPECT(logged->is_searching, "only a running search is cancelled");
    logged->is_searching = FALSE;
}

static guint64 take_match_id(void *data)
{
    Simulation *sim = data;
    /* A crashing server logs nothing, so it would hand out the same id twice. */
    return sim->lacks_ids || sim->is_crashing ? 0 : sim->match_log.by_id->len + 1;
}

/* It is set back a little every second. */
static gint64 wall_clock_ms(void *sim)
{
    return HOUR_MS + simulation_now_ms(sim) % SECOND_MS;
}

static gboolean look_up_name(void *data, const char *name)
{
    Simulation *sim = data;
    if (sim->disk == DISK_FAILS)
        return FALSE;
    g_queue_push_tail(&sim->lookups, g_strdup(name));
    return TRUE;
}

static Secret make_secret(void *data)
{
    Simulation *sim = data;
    Secret secret = {0};
    g_snprintf(secret.text, sizeof secret.text, "r%u", ++sim->n_secrets);
    return secret;
}

const HubDriver match_log_driver = {
    .match_changed = match_changed,
    .series_ended = series_ended,
    .health_changed = health_changed,
    .start_search = start_search,
    .cancel_search = cancel_search,
    .take_match_id = take_match_id,
    .wall_clock_ms = wall_clock_ms,
    .look_up_name = look_up_name,
    .make_secret = make_secret,
    .save = restarts_save,
    .flush_saves = restarts_flush,
};
