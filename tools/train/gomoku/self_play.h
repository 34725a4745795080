/* Matches of the Gomoku engine against itself, which it learns from. */
#pragma once

#include "ai/gomoku/position.h"
#include "ai/gomoku/search.h"

typedef struct {
    Board board;
    int first_searched; /* The moves before this were the opening. */
    /* By ply: the search's choice, which was not always played, and the mover's chances. */
    Move best[N_CELLS];
    float target[N_CELLS];
} TrainingMatch;

/* Three to six stones close together, at least two cells from any edge. The search gives them a
 * score within `balance` of even. */
Board balanced_opening(GomokuSearch *search, guint64 effort, double balance, Rng *rng);

void self_play(GomokuSearch *search, guint64 effort, Rng *rng, TrainingMatch *match);
