/* The strategies that run inside our own process: the levels, and mcts:SIMULATIONS. */
#pragma once

#include "ai/stop.h"
#include "games/board.h"
#include "model/level.h"

typedef struct {
    Level level;
    guint64 simulations; /* Above 0 for mcts, which ignores the level. */
} Strategy;

/* Ignores case. */
gboolean strategy_parse(const char *text, Strategy *strategy, GError **error);

/* Plays one strategy, and keeps what it has worked out from one move to the next. For one thread
 * at a time. */
typedef struct Thinker Thinker;

Thinker *thinker_new(Strategy strategy);
void thinker_free(Thinker *thinker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Thinker, thinker_free)

/* The board is open. `best` in a game that is not solved searches until it is told to stop or has
 * proved the result; without a StopFunc it makes a fixed effort. `mcts` stops after its
 * simulations, or sooner if told to. Unless a search is stopped, the same calls since
 * thinker_forget() give the same moves. */
Move thinker_choose(Thinker *thinker, const Board *board, guint64 seed, StopFunc should_stop,
                    void *data);

/* From within a StopFunc: the move that stopping now would choose. */
Move thinker_favourite(const Thinker *thinker);

/* Drops the search tree and its memory. Call it between matches that must repeat exactly. */
void thinker_forget(Thinker *thinker);
