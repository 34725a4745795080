/* The strategies that run inside our own process: the levels, and mcts:SIMULATIONS. */
#pragma once

#include "ai/engine.h"
#include "model/level.h"

typedef struct {
    Level level;
    guint64 simulations; /* Above 0 for mcts, which ignores the level. */
} Strategy;

/* Ignores case. */
gboolean strategy_parse(const char *text, Strategy *strategy, GError **error);

/* Plays one strategy, and keeps what it has worked out from one move to the next. For one thread
 * at a time. */
typedef struct Searcher Searcher;

Searcher *searcher_new(Strategy strategy);
void searcher_free(Searcher *searcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Searcher, searcher_free)

/* The board is open. `best` in a game that is not solved searches until it is told to stop or has
 * proved the result; without a StopFunc it makes a fixed effort. `mcts` stops after its
 * simulations, or sooner if told to. Unless a search is stopped, the same calls since
 * searcher_forget() give the same moves. */
Move searcher_choose(Searcher *searcher, const Board *board, guint64 seed, StopFunc should_stop,
                     void *data);

/* More than any search is given, and small enough to multiply by an engine's effort_per_ms. */
#define EFFORT_UNLIMITED_MS ((gint64)G_MAXINT32)

/* Asks the game's engine, whatever the strategy. The effort is what one core makes in about that
 * time, and does not depend on how long it really takes. */
Evaluation searcher_evaluate(Searcher *searcher, const Board *board, gint64 effort_ms, guint64 seed,
                             StopCheck *stop);

/* Frees the trees and tables. Call it when idle, and between matches that must repeat exactly. */
void searcher_forget(Searcher *searcher);
