#include "ai/ultimate/network.h"

#include <glib.h>

static void add(Row *sum, const Row *rows, const uint8_t *picks, int n_picks)
{
    Row total = {{0}};
    for (int pick = 0; pick < n_picks; pick++)
        for (int i = 0; i < N_SUMS; i++)
            total.at[i] = (int16_t)(total.at[i] + rows[picks[pick]].at[i]);
    *sum = total;
}

static void replace(Row *sum, const Row *from, const Row *old, const Row *new)
{
    Row total;
    for (int i = 0; i < N_SUMS; i++)
        total.at[i] = (int16_t)(from->at[i] - old->at[i] + new->at[i]);
    *sum = total;
}

static Estimate estimate(const Network *network, const Row *from, const Row *old, const Row *new,
                         const Row *forced)
{
    int16_t sums[N_SUMS], products[N_PRODUCTS];
    for (int i = 0; i < N_SUMS; i++) {
        int16_t sum = (int16_t)(from->at[i] - old->at[i] + new->at[i] + forced->at[i]);
        sums[i] = CLAMP(sum, 0, SUM_ONE);
    }
    for (int i = 0; i < N_PRODUCTS; i++)
        products[i] = (sums[i] * sums[N_PRODUCTS + i] + (1 << PRODUCT_SHIFT) / 2) >> PRODUCT_SHIFT;

    int32_t totals[N_HIDDEN] = {0};
    for (int pair = 0; pair < N_PRODUCTS / 2; pair++)
        for (int i = 0; i < N_HIDDEN; i++)
            totals[i] += products[2 * pair] * network->hidden[pair][i][0] +
                         products[2 * pair + 1] * network->hidden[pair][i][1];

    int32_t score = 0, error = 0;
    for (int i = 0; i < N_HIDDEN; i++) {
        int32_t hidden = (totals[i] >> HIDDEN_SHIFT) + network->hidden_biases[i];
        hidden = CLAMP(hidden, 0, MAX_HIDDEN * HIDDEN_ONE);
        score += hidden * network->outputs[OUTPUT_SCORE][i];
        error += hidden * network->outputs[OUTPUT_ERROR][i];
    }
    return (Estimate){(score >> SCORE_SHIFT) + network->output_biases[OUTPUT_SCORE],
                      (error >> SCORE_SHIFT) + network->output_biases[OUTPUT_ERROR]};
}

const Kernels ultimate_portable_kernels = {add, replace, estimate};
