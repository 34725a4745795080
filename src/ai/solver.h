/* Perfect knowledge of the solved games, worked out on first use and remembered. For one thread. */
#pragma once

#include "ai/engine.h"

/* The same knowledge as an engine, for any game that is_solved. */
extern const Engine solver_engine;

typedef struct Solver Solver;

Solver *solver_new(void);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

/* What perfect play makes of a legal move, for its mover: above 0 wins, 0 ties, below 0 loses.
 * A quicker win and a slower loss score higher. */
int solver_score(Solver *solver, const Board *board, Move move);

/* The moves with the highest score. */
int solver_best_moves(Solver *solver, const Board *board, Move moves[GAME_MAX_MOVES]);
