#include "ai/gomoku/engine.h"

#include "ai/gomoku/search.h"
#include "base/embed.h"

EMBED_FILE(gomoku_weights, "src/ai/gomoku/weights.bin");

static void *new_state(void)
{
    g_assert((guintptr)gomoku_weights_end - (guintptr)gomoku_weights == sizeof(GomokuWeights));
    return gomoku_search_new((const GomokuWeights *)gomoku_weights);
}

static Evaluation search(void *state, const Board *board, guint64 effort, Rng *rng, StopCheck *stop)
{
    return gomoku_search_run(state, board, effort, rng, stop);
}

const Engine gomoku_engine = {
    .game = "gomoku",
    .effort_per_ms = 1700,
    .new_state = new_state,
    .free_state = g_free,
    .search = search,
};
