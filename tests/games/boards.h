/* Boards for tests. */
#pragma once

#include "games/board.h"

#include <glib.h>

/* The moves follow one another, with or without spaces. A refused one fails the test. */
Board board_after(const char *game, const char *moves);

void board_play_at_random(Board *board, Rng *rng);

/* A random match as it stood some moves before its end, or at its start. */
Board board_near_end(const GameRules *rules, int moves_before, Rng *rng);

/* By plain minimax, which shares nothing with the searches that it judges. */
Outcome outcome_by_minimax(const Board *board);
