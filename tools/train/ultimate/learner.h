/* The network of ai/ultimate/network.h in floating point, and its training by gradient descent. */
#pragma once

#include "tools/train/ultimate/self_play.h"

#define BATCH_SIZE 2048
#define LEARNING_RATE 0.0015 /* A good rate to start from. */

/* Plain bytes, so that it can be saved as it is. */
typedef struct Learner Learner;
extern const size_t learner_size;

/* With random weights. Free it with g_aligned_free(). */
Learner *learner_new(Rng *rng);

/* One step of Adam on a batch drawn from the samples, each turned or mirrored at random. Returns
 * the mean squared error of the chances, before the step. */
double learner_step(Learner *learner, const Sample *samples, guint n_samples, float rate, Rng *rng);

void learner_round_weights(const Learner *learner, Network *network);
