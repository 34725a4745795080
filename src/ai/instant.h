/* The strategies that answer at once, and so may run on the game loop. */
#pragma once

#include "ai/solver.h"
#include "model/level.h"

/* False only for `best` in a game that is not solved, which takes a search. */
gboolean level_is_instant(Level level, const GameRules *rules);

/* The board is open, and level_is_instant() holds. Only `best` uses the solver. */
Move instant_move(Level level, const Board *board, Solver *solver, Rng *rng);

/* The moves that win at once, or else those that allow no win at once, or else the least bad. */
int easy_moves(const Board *board, Move moves[GAME_MAX_MOVES]);

/* The match is open. */
gboolean can_win_at_once(const GameRules *rules, const GameState *state, Seat mover);
