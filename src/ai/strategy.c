#include "ai/strategy.h"

#include "ai/endgame.h"
#include "ai/instant.h"
#include "ai/mcts.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

#define EXACT_POSITIONS_PER_SIMULATION 4
#define FIRST_ROUND_SIMULATIONS 4096
#define ENDGAME_FROM_PERCENT 40 /* Of the longest match. */

#define MCTS_PREFIX "mcts:"

struct Searcher {
    Strategy strategy;
    Solver *solver;
    Mcts *tree; /* These two are NULL until a search needs them. */
    Endgame *endgame;
};

gboolean strategy_parse(const char *text, Strategy *strategy, GError **error)
{
    *strategy = (Strategy){.level = LEVEL_BEST};
    if (level_parse(text, &strategy->level, NULL))
        return TRUE;
    g_autofree char *quoted = text_quote(text, -1);
    if (g_ascii_strncasecmp(text, MCTS_PREFIX, strlen(MCTS_PREFIX)) != 0)
        return fail(error, "%s is not a strategy: choose random, easy, best or mcts:SIMULATIONS",
                    quoted);
    if (text_to_number(text + strlen(MCTS_PREFIX), 1, LIMIT_MCTS_SIMULATIONS,
                       &strategy->simulations, error))
        return TRUE;
    g_prefix_error(error, "the simulations of %s: ", quoted);
    return FALSE;
}

Searcher *searcher_new(Strategy strategy)
{
    Searcher *searcher = g_new0(Searcher, 1);
    searcher->strategy = strategy;
    searcher->solver = solver_new();
    return searcher;
}

void searcher_free(Searcher *searcher)
{
    searcher_forget(searcher);
    solver_free(searcher->solver);
    g_free(searcher);
}

void searcher_forget(Searcher *searcher)
{
    g_clear_pointer(&searcher->tree, mcts_free);
    g_clear_pointer(&searcher->endgame, g_free);
}

Move searcher_best_move(const Searcher *searcher)
{
    return mcts_best_move(searcher->tree);
}

static gboolean is_finished(const Searcher *searcher, StopCheck *stop)
{
    return mcts_is_decided(searcher->tree) || stop_is_requested(stop);
}

/* The first slice always runs, so that even a search with no time has a sensible move. */
static void sample(Searcher *searcher, guint64 simulations, Rng *rng, StopCheck *stop)
{
    do {
        guint slice = MIN(simulations, LIMIT_SLICE_SIMULATIONS);
        mcts_run(searcher->tree, slice, rng);
        simulations -= slice;
    } while (simulations > 0 && !is_finished(searcher, stop));
}

/* Tries the moves in the tree's order of preference, and tells the tree what it proves. */
static void prove(Searcher *searcher, const Board *board, guint64 positions, StopCheck *stop)
{
    while (!is_finished(searcher, stop)) {
        if (!searcher->endgame)
            searcher->endgame = endgame_new();
        Move move = mcts_best_unproved(searcher->tree);
        Board next = *board;
        board_play(&next, move);
        Outcome outcome = endgame_solve(searcher->endgame, &next, &positions, stop);
        if (outcome == OUTCOME_OPEN)
            return;
        mcts_prove_move(searcher->tree, move, outcome);
    }
}

/* Sampling and proving take turns, in rounds that double, since the time is not known ahead. */
static void search_best(Searcher *searcher, const Board *board, Rng *rng, StopCheck *stop)
{
    gboolean end_is_near = board->n_moves * 100 >= board->rules->max_moves * ENDGAME_FROM_PERCENT;
    guint64 left = stop->ask ? LIMIT_MCTS_SIMULATIONS : LIMIT_UNTIMED_BEST_SIMULATIONS;
    guint64 round = FIRST_ROUND_SIMULATIONS;
    do {
        sample(searcher, round, rng, stop);
        if (end_is_near)
            prove(searcher, board, round * EXACT_POSITIONS_PER_SIMULATION, stop);
        left -= round;
        round = MIN(round * 2, left);
    } while (left > 0 && !is_finished(searcher, stop));
}

Move searcher_choose(Searcher *searcher, const Board *board, guint64 seed, StopFunc should_stop,
                     void *data)
{
    Strategy strategy = searcher->strategy;
    Rng rng = rng_from_seed(seed);
    if (!strategy.simulations && level_is_instant(strategy.level, board->rules))
        return instant_move(strategy.level, board, searcher->solver, &rng);

    if (!searcher->tree)
        searcher->tree = mcts_new(LIMIT_TREE_BYTES);
    mcts_set_root(searcher->tree, board, &rng);
    StopCheck stop = {.ask = should_stop, .data = data};
    if (strategy.simulations)
        sample(searcher, strategy.simulations, &rng, &stop);
    else
        search_best(searcher, board, &rng, &stop);
    return mcts_best_move(searcher->tree);
}
