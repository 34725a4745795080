/* The level `medium`, which is tuned by tools/bench/levels.c to be a match for a casual person. */
#pragma once

#include "games/board.h"

/* Picks one of the moves that `easy` would choose from. It is quick enough for the game loop. */
Move medium_choose(const Board *board, const Move *moves, int n_moves, Rng *rng);
