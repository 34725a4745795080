#include "ai/strategy.h"

#include "ai/mcts.h"
#include "ai/quick.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define LIMIT_MCTS_SIMULATIONS 100000000
#define LIMIT_UNTIMED_BEST_SIMULATIONS 100000
#define LIMIT_SLICE_SIMULATIONS 128

#define MCTS_PREFIX "mcts:"

struct Thinker {
    Strategy strategy;
    Solver *solver;
    Mcts *tree; /* NULL until a search needs it. */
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
}

Move thinker_favourite(const Thinker *thinker)
{
    return mcts_favourite(thinker->tree);
}

Move thinker_choose(Thinker *thinker, const Board *board, guint64 seed, StopFunc should_stop,
                    void *data)
{
    Rng rng = rng_from_seed(seed);
    guint64 left = thinker->strategy.simulations;
    gboolean is_level = left == 0;
    if (is_level && quick_can_play(thinker->strategy.level, board->rules))
        return quick_choose(thinker->strategy.level, board, thinker->solver, &rng);
    if (is_level)
        left = should_stop ? LIMIT_MCTS_SIMULATIONS : LIMIT_UNTIMED_BEST_SIMULATIONS;

    if (!thinker->tree)
        thinker->tree = mcts_new();
    mcts_set_root(thinker->tree, board, &rng);
    do {
        guint slice = MIN(left, LIMIT_SLICE_SIMULATIONS);
        mcts_run(thinker->tree, slice, &rng);
        left -= slice;
    } while (left > 0 && !mcts_is_decided(thinker->tree) && !(should_stop && should_stop(data)));
    return mcts_favourite(thinker->tree);
}
