/* The value and the best moves of one position, for `noughts analyse` and for reviews. */
#pragma once

#include "ai/engines.h"
#include "ai/strategy.h"

/* What analyses, and how hard it tries on each position. */
typedef struct {
    Searcher *searcher;
    gint64 effort_ms;
    StopCheck *stop;
} Analyser;

/* For the side to move. On a finished board that is the side that did not move last, and `best` is
 * MOVE_NONE. */
Evaluation analyse_position(const Analyser *analyser, const Board *board);

/* What a legal move brings its player. */
Evaluation analyse_move(const Analyser *analyser, const Board *board, Move move);

/* Given what analyse_position() found of an open board, lists in rising order the moves that keep
 * its value, and returns how many. Unless the game is solved, that is only the engine's choice. */
int analyse_best_moves(const Analyser *analyser, const Board *board, Evaluation found,
                       Move moves[GAME_MAX_MOVES]);

/* "3", "3 or 5", "3, 4 or 5". */
void append_move_choices(GString *text, const GameRules *rules, const Move *moves, int n_moves);
