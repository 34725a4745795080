/* Where a match of a solved game was decided, judged against perfect play. */
#pragma once

#include "ai/solver.h"

/* What perfect play from here on brings the mover. */
typedef enum {
    VALUE_LOSS,
    VALUE_TIE,
    VALUE_WIN,
} Value;

typedef struct {
    Value best;  /* Of the best move that there was. */
    Value value; /* Of the move that was played. Less than the best, it was a mistake. */
    int n_better;
    Move better[GAME_MAX_MOVES]; /* After a mistake, the moves that kept the best value. */
} ReviewedMove;

#define REVIEW_NO_MISTAKE (-1)

typedef struct {
    Board board;
    ReviewedMove moves[GAME_MAX_MOVES]; /* By ply. */
    int deciding_ply;                   /* Of the last mistake, or REVIEW_NO_MISTAKE. */
} Review;

/* The game must be solved; the match need not be over. */
void review_board(Solver *solver, const Board *board, Review *review);

/* "move 2 turned a tie into a loss; 5 held it", counting from 1. NULL if it was no mistake. */
char *review_describe_move(const Review *review, int ply);

/* The deciding move's sentence, or one that says that there was no mistake. */
char *review_summary(const Review *review);

/* "loss", "tie" or "win". */
const char *value_name(Value value);
