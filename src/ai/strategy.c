#include "ai/strategy.h"

#include "ai/engines.h"
#include "ai/instant.h"
#include "ai/mcts.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

#define UNTIMED_BEST_MS 50
#define MCTS_PREFIX "mcts:"

struct Searcher {
    Strategy strategy;
    Solver *solver;
    Mcts *tree;                /* Of mcts:N. NULL until a search needs it. */
    GHashTable *engine_states; /* By Engine, each made on first use. */
};

gboolean strategy_parse(const char *text, Strategy *strategy, GError **error)
{
    *strategy = (Strategy){.level = LEVEL_BEST};
    if (level_parse(text, &strategy->level, NULL))
        return TRUE;
    g_autofree char *quoted = text_quote(text, -1);
    if (g_ascii_strncasecmp(text, MCTS_PREFIX, strlen(MCTS_PREFIX)) != 0)
        return fail(error,
                    "%s is not a strategy: choose random, easy, medium, best or mcts:SIMULATIONS",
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
    searcher->engine_states = g_hash_table_new(NULL, NULL);
    return searcher;
}

void searcher_free(Searcher *searcher)
{
    searcher_forget(searcher);
    solver_free(searcher->solver);
    g_hash_table_unref(searcher->engine_states);
    g_free(searcher);
}

static gboolean free_engine_state(void *engine, void *state, void *unused)
{
    ((const Engine *)engine)->free_state(state);
    return TRUE;
}

void searcher_forget(Searcher *searcher)
{
    g_clear_pointer(&searcher->tree, mcts_free);
    g_hash_table_foreach_remove(searcher->engine_states, free_engine_state, NULL);
}

Evaluation searcher_evaluate(Searcher *searcher, const Board *board, gint64 effort_ms, guint64 seed,
                             StopCheck *stop)
{
    const Engine *engine = engine_for(board->rules);
    void *state = g_hash_table_lookup(searcher->engine_states, engine);
    if (!state) {
        state = engine->new_state();
        g_hash_table_insert(searcher->engine_states, (void *)engine, state);
    }
    Rng rng = rng_from_seed(seed);
    return engine->search(state, board, effort_ms * engine->effort_per_ms, &rng, stop);
}

Move searcher_choose(Searcher *searcher, const Board *board, guint64 seed, StopFunc should_stop,
                     void *data)
{
    Strategy strategy = searcher->strategy;
    Rng rng = rng_from_seed(seed);
    StopCheck stop = {.ask = should_stop, .data = data};
    if (strategy.simulations) {
        if (!searcher->tree)
            searcher->tree = mcts_new(LIMIT_TREE_BYTES);
        mcts_set_root(searcher->tree, board, &rng);
        mcts_search(searcher->tree, strategy.simulations, &rng, &stop);
        return mcts_best_move(searcher->tree);
    }
    if (level_is_instant(strategy.level, board->rules))
        return instant_move(strategy.level, board, searcher->solver, &rng);
    gboolean goes_on = should_stop || engine_for(board->rules)->is_exact;
    gint64 effort_ms = goes_on ? EFFORT_UNLIMITED_MS : UNTIMED_BEST_MS;
    return searcher_evaluate(searcher, board, effort_ms, seed, &stop).best;
}
