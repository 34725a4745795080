/* The strategies that answer at once, and so may run on the game loop. */
#pragma once

#include "ai/solver.h"
#include "model/level.h"

/* False only for `best` in a game that is not solved, which takes a search. */
gboolean quick_can_play(Level level, const GameRules *rules);

/* The board is open, and quick_can_play() holds. Only `best` uses the solver. */
Move quick_choose(Level level, const Board *board, Solver *solver, Rng *rng);
