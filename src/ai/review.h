/* Where a match was decided: by perfect play where the game is solved, and else by an estimate. */
#pragma once

#include "ai/analysis.h"
#include "model/match.h"

/* All from the side of its player. */
typedef struct {
    Value best;  /* Of the best move that there was. Either value may be unknown. */
    Value value; /* Of the move that was played. */
    double best_score;
    double score;
    int n_better;                /* Above 0 after a mistake. */
    Move better[GAME_MAX_MOVES]; /* The moves that kept the best value, or the engine's choice. */
} ReviewedMove;

#define REVIEW_NO_MISTAKE (-1)

typedef struct {
    Board board;
    char names[2][NAME_SIZE];
    Reason reason;
    Seat winner;

    gboolean is_judged;                 /* What follows means nothing until then. */
    gboolean is_exact;                  /* The game is solved, and every value is known. */
    ReviewedMove moves[GAME_MAX_MOVES]; /* By ply. */
    /* Of the last mistake, or in an estimate the loser's worst; or REVIEW_NO_MISTAKE. */
    int deciding_ply;
} Review;

/* The match need not be over. */
void review_init(Review *review, const Match *match);

/* Takes a moment if the game is_solved, and else a second or two. Stopped, it judges nothing. */
void review_judge(Review *review, Searcher *searcher, StopCheck *stop);

/* "bob's second move, cell 3, lost the match. Cell 7 would have tied". NULL if it was no mistake.
 */
char *review_describe_move(const Review *review, int ply);

/* The deciding move's sentence, or one that says that there was no mistake. A forfeit is told as
 * what it was, and a mistake is then added only if it was the loser's. */
char *review_summary(const Review *review);
