/* The network that judges a position for the side to move, in whole numbers.
 *
 * Each active input adds its row of weights to a row of sums. The sums are clipped, and the first
 * half is multiplied by the second. One hidden layer follows, and then two outputs. */
#pragma once

#include "ai/ultimate/features.h"

#define N_SUMS 128
#define N_HIDDEN 32
#define N_PRODUCTS (N_SUMS / 2)

/* What stands for 1 in each layer. */
#define SUM_ONE 1024
#define PRODUCT_ONE 512
#define WEIGHT_ONE 512 /* Of the hidden and output layers. */
#define HIDDEN_ONE 1024
#define SCORE_ONE 256

#define PRODUCT_SHIFT 11 /* From SUM_ONE * SUM_ONE to PRODUCT_ONE. */
#define HIDDEN_SHIFT 8   /* From PRODUCT_ONE * WEIGHT_ONE to HIDDEN_ONE. */
#define SCORE_SHIFT 11   /* From HIDDEN_ONE * WEIGHT_ONE to SCORE_ONE. */

/* With these bounds, no total passes 32 bits. */
#define MAX_WEIGHT 4
#define MAX_HIDDEN 8

typedef struct {
    _Alignas(32) int16_t at[N_SUMS];
} Row;

enum {
    OUTPUT_SCORE, /* The log of the odds of winning, where a tie is half a win. */
    OUTPUT_ERROR, /* How far from that a short search is likely to end. */
    N_OUTPUTS,
};

/* The weights file is this, with the low byte of each number first. */
typedef struct {
    Row inputs[N_INPUTS];
    int16_t hidden[N_PRODUCTS / 2][N_HIDDEN][2]; /* Products go in pairs. */
    int16_t outputs[N_OUTPUTS][N_HIDDEN];
    int16_t hidden_biases[N_HIDDEN];  /* In HIDDEN_ONE. */
    int16_t output_biases[N_OUTPUTS]; /* In SCORE_ONE. */
} Network;

typedef struct {
    int score, error;
} Estimate;

/* The network's arithmetic. Every set of kernels gives exactly the same results. */
typedef struct {
    /* The sum of the rows that `picks` numbers. */
    void (*add)(Row *sum, const Row *rows, const uint8_t *picks, int n_picks);
    /* from - old + new */
    void (*replace)(Row *sum, const Row *from, const Row *old, const Row *new);
    /* The outputs for the sums from - old + new + forced. */
    Estimate (*estimate)(const Network *network, const Row *from, const Row *old, const Row *new,
                         const Row *forced);
} Kernels;

extern const Kernels ultimate_portable_kernels;

/* The fastest that this processor can run. */
const Kernels *ultimate_fastest_kernels(void);
