/* Monte Carlo tree search (UCT) that proves wins, losses and ties where it reaches the end. Its
 * memory is capped: a full tree stops growing, and goes on sampling from its leaves. */
#pragma once

#include "ai/stop_check.h"
#include "base/limits.h"
#include "games/board.h"

#include <glib.h>

/* Plays an open match to its end at random. It may change the state. */
Outcome play_out(const GameRules *rules, GameState *state, Rng *rng);

typedef struct Mcts Mcts;

/* Changing the root takes as much again, for a moment. */
Mcts *mcts_new(size_t max_bytes);
void mcts_free(Mcts *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mcts, mcts_free)

/* The board is open. If it continues the previous root, what is known about it is kept. */
void mcts_set_root(Mcts *tree, const Board *board, Rng *rng);

/* Runs fewer simulations only if the root's outcome gets proved. */
void mcts_run(Mcts *tree, guint simulations, Rng *rng);

/* Also ends once the choice is decided or `stop` says so. The first slice always runs, so that even
 * a search with no time has a sensible move. */
void mcts_search(Mcts *tree, guint64 simulations, Rng *rng, StopCheck *stop);

/* Whether more search could not change the choice. */
gboolean mcts_is_decided(const Mcts *tree);

Move mcts_best_move(const Mcts *tree);

/* What the best move has brought its player, from 0 to 1. */
double mcts_score(const Mcts *tree);

/* Of the moves whose outcome is not proved, the most promising. The root is not decided. */
Move mcts_best_unproved(const Mcts *tree);

/* Takes a move's outcome under perfect play from a search that knows it. */
void mcts_prove_move(Mcts *tree, Move move, Outcome outcome);

/* Simulations that have passed through the root, those kept from earlier roots included. */
guint mcts_visits(const Mcts *tree);

size_t mcts_bytes(const Mcts *tree);

/* The root's outcome under perfect play, or OUTCOME_OPEN while that is not proved. */
Outcome mcts_proof(const Mcts *tree);
