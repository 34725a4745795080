#include "ai/strategy.h"

#include "ai/endgame.h"
#include "ai/mcts.h"
#include "ai/quick.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

#define EXACT_POSITIONS_PER_SIMULATION 4
#define FIRST_ROUND_SIMULATIONS 4096
#define ENDGAME_FROM_PERCENT 40 /* Of the longest match. */

#define MCTS_PREFIX "mcts:"

struct Thinker {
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

Thinker *thinker_new(Strategy strategy)
{
    Thinker *thinker = g_new0(Thinker, 1);
    thinker->strategy = strategy;
    thinker->solver = solver_new();
    return thinker;
}

void thinker_free(Thinker *thinker)
{
    thinker_forget(thinker);
    solver_free(thinker->solver);
    g_free(thinker);
}

void thinker_forget(Thinker *thinker)
{
    g_clear_pointer(&thinker->tree, mcts_free);
    g_clear_pointer(&thinker->endgame, endgame_free);
}

Move thinker_favourite(const Thinker *thinker)
{
    return mcts_favourite(thinker->tree);
}

static gboolean is_finished(const Thinker *thinker, Stop *stop)
{
    return mcts_is_decided(thinker->tree) || stop_is_due(stop);
}

/* The first slice always runs, so that even a search with no time has a sensible move. */
static void sample(Thinker *thinker, guint64 simulations, Rng *rng, Stop *stop)
{
    do {
        guint slice = MIN(simulations, LIMIT_SLICE_SIMULATIONS);
        mcts_run(thinker->tree, slice, rng);
        simulations -= slice;
    } while (simulations > 0 && !is_finished(thinker, stop));
}

/* Tries the moves in the tree's order of preference, and tells the tree what it proves. */
static void prove(Thinker *thinker, const Board *board, guint64 positions, Stop *stop)
{
    while (!is_finished(thinker, stop)) {
        if (!thinker->endgame)
            thinker->endgame = endgame_new();
        Move move = mcts_best_unproved(thinker->tree);
        Board next = *board;
        board_play(&next, move);
        Outcome outcome = endgame_solve(thinker->endgame, &next, &positions, stop);
        if (outcome == OUTCOME_OPEN)
            return;
        mcts_prove_move(thinker->tree, move, outcome);
    }
}

/* Sampling and proving take turns, in rounds that double, since the time is not known ahead. */
static void search_best(Thinker *thinker, const Board *board, Rng *rng, Stop *stop)
{
    gboolean end_is_near = board->n_moves * 100 >= board->rules->max_moves * ENDGAME_FROM_PERCENT;
    guint64 left = stop->ask ? LIMIT_MCTS_SIMULATIONS : LIMIT_UNTIMED_BEST_SIMULATIONS;
    guint64 round = FIRST_ROUND_SIMULATIONS;
    do {
        sample(thinker, round, rng, stop);
        if (end_is_near)
            prove(thinker, board, round * EXACT_POSITIONS_PER_SIMULATION, stop);
        left -= round;
        round = MIN(round * 2, left);
    } while (left > 0 && !is_finished(thinker, stop));
}

Move thinker_choose(Thinker *thinker, const Board *board, guint64 seed, StopFunc should_stop,
                    void *data)
{
    Strategy strategy = thinker->strategy;
    Rng rng = rng_from_seed(seed);
    if (!strategy.simulations && quick_can_play(strategy.level, board->rules))
        return quick_choose(strategy.level, board, thinker->solver, &rng);

    if (!thinker->tree)
        thinker->tree = mcts_new(LIMIT_TREE_BYTES);
    mcts_set_root(thinker->tree, board, &rng);
    Stop stop = {.ask = should_stop, .data = data};
    if (strategy.simulations)
        sample(thinker, strategy.simulations, &rng, &stop);
    else
        search_best(thinker, board, &rng, &stop);
    return mcts_favourite(thinker->tree);
}
