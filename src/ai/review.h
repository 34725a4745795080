/* Where a match of a solved game was decided, judged against perfect play. */
#pragma once

#include "ai/engines.h"
#include "ai/solver.h"
#include "model/match.h"

typedef struct {
    Value best;  /* Of the best move that there was. */
    Value value; /* Of the move that was played. Less than the best, it was a mistake. */
    int n_better;
    Move better[GAME_MAX_MOVES]; /* After a mistake, the moves that kept the best value. */
} ReviewedMove;

#define REVIEW_NO_MISTAKE (-1)

typedef struct {
    Board board;
    char names[2][NAME_SIZE];
    Reason reason;
    Seat winner;
    ReviewedMove moves[GAME_MAX_MOVES]; /* By ply. */
    int deciding_ply;                   /* Of the last mistake, or REVIEW_NO_MISTAKE. */
} Review;

/* The game must be solved; the match need not be over. */
void review_match(Solver *solver, const Match *match, Review *review);

/* "bob's second move, cell 3, lost the match. Cell 7 would have tied". NULL if it was no mistake.
 */
char *review_describe_move(const Review *review, int ply);

/* The deciding move's sentence, or one that says that there was no mistake. A forfeit is told as
 * what it was, and a mistake is then added only if it was the loser's. */
char *review_summary(const Review *review);
