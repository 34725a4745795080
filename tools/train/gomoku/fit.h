/* Fits the weights of Gomoku's shapes to matches of self-play. */
#pragma once

#include "ai/gomoku/position.h"

typedef struct {
    Board board;
    int first_searched; /* The moves before this were the opening. */
    /* By ply: the search's choice, which was not always played, and the mover's chances. */
    Move best[N_CELLS];
    float target[N_CELLS];
} TrainingMatch;

typedef struct GomokuModel GomokuModel;

/* It starts with weights that merely rise with the patterns. Freed with g_free(). */
GomokuModel *model_new(void);
void model_write_weights(const GomokuModel *model, GomokuWeights *weights);

typedef struct {
    double value; /* Mean cross-entropies. */
    double move;
} FitLoss;

/* Learns from as many matches as there are, drawn at random, by Adam with steps of this size. */
FitLoss model_fit(GomokuModel *model, const TrainingMatch *matches, guint n_matches, float rate,
                  Rng *rng);
