/* The Connect Four engine, which solves a position and so plays perfectly. */
#pragma once

#include "ai/connect4/search.h"

extern const Engine connect4_engine;

C4Position c4_position_of(const Board *board);

/* The match is open. With `rng`, the choice among equally good moves varies. */
Evaluation c4_solve(C4Search *search, const C4Position *position, Rng *rng);
