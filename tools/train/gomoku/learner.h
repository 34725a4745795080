/* Fits the weights of Gomoku's shapes to matches of self-play. */
#pragma once

#include "tools/train/gomoku/self_play.h"

typedef struct Learner Learner;

/* It starts with weights that merely rise with the patterns. Freed with g_free(). */
Learner *learner_new(void);
void learner_write_weights(const Learner *learner, GomokuWeights *weights);

typedef struct {
    double value; /* Mean cross-entropies. */
    double move;
} FitLoss;

/* Learns from as many matches as there are, drawn at random, by Adam with steps of this size. */
FitLoss learner_fit(Learner *learner, const TrainingMatch *matches, guint n_matches, float rate,
                    Rng *rng);
