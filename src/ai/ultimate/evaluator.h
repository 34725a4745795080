/* Runs the network move by move. A move changes one small board, so the sums change by one row
 * taken out and one put in. Those rows are added up from features when first needed, and kept. */
#pragma once

#include "ai/ultimate/network.h"

/* A move adds 3^n or twice that to a pattern, so with a power of two here, the rows from before
 * and after it never push each other out. */
#define N_CACHED_ROWS 1024

typedef struct {
    uint16_t tags[N_CACHED_ROWS]; /* The pattern plus one. */
    Row rows[N_CACHED_ROWS];
} RowCache;

/* All zero but for the first two. */
typedef struct {
    const Network *network;
    const Kernels *kernels;
    RowCache caches[2 * NINE]; /* In the order of the inputs. */
} Evaluator;

/* The sums of a position without its forced board, as each seat sees it. */
typedef struct {
    Row by_seat[2];
} Sums;

/* `group` is a board, or NINE more for its part as the forced board. */
static inline const Row *evaluator_row(Evaluator *evaluator, unsigned group, unsigned mine,
                                       unsigned theirs)
{
    const Row *inputs = &evaluator->network->inputs[group * N_FEATURES];
    if ((mine | theirs) == ALL_NINE)
        return &inputs[closed_board_feature(mine, theirs)];
    RowCache *cache = &evaluator->caches[group];
    unsigned pattern = pattern_of(mine, theirs), slot = pattern % N_CACHED_ROWS;
    if (__builtin_expect(cache->tags[slot] != pattern + 1, 0)) {
        uint8_t features[MAX_ACTIVE_FEATURES];
        int n_features = ultimate_features(mine, theirs, features);
        evaluator->kernels->add(&cache->rows[slot], inputs, features, n_features);
        cache->tags[slot] = pattern + 1;
    }
    return &cache->rows[slot];
}

static inline const Row *evaluator_board_row(Evaluator *evaluator, const Position *position,
                                             unsigned seat, unsigned board)
{
    return evaluator_row(evaluator, board, position->marks[seat][board],
                         position->marks[seat ^ 1][board]);
}

static inline void evaluator_start(Evaluator *evaluator, const Position *position, Sums *sums)
{
    static const Row nothing;
    for (unsigned seat = 0; seat < 2; seat++) {
        Row *sum = &sums->by_seat[seat];
        *sum = evaluator->network->inputs[INPUT_BIAS];
        for (unsigned board = 0; board < NINE; board++)
            evaluator->kernels->replace(sum, sum, &nothing,
                                        evaluator_board_row(evaluator, position, seat, board));
    }
}

/* The positions differ by one move, in that board. */
static inline void evaluator_advance(Evaluator *evaluator, const Position *before,
                                     const Position *after, unsigned board, const Sums *from,
                                     Sums *sums)
{
    for (unsigned seat = 0; seat < 2; seat++)
        evaluator->kernels->replace(&sums->by_seat[seat], &from->by_seat[seat],
                                    evaluator_board_row(evaluator, before, seat, board),
                                    evaluator_board_row(evaluator, after, seat, board));
}

/* How the opponent stands after a step in that board, which leaves the match open. */
static inline __attribute__((always_inline)) Estimate
evaluator_estimate(Evaluator *evaluator, const Position *position, const Sums *sums, unsigned board,
                   const Step *step)
{
    unsigned me = position_turn(position), them = me ^ 1, next = step->forced;
    const Row *forced = &evaluator->network->inputs[INPUT_ANY_BOARD];
    if (next != ANY_BOARD)
        forced = evaluator_row(evaluator, NINE + next, position->marks[them][next],
                               next == board ? step->mine : position->marks[me][next]);
    return evaluator->kernels->estimate(evaluator->network, &sums->by_seat[them],
                                        evaluator_board_row(evaluator, position, them, board),
                                        evaluator_row(evaluator, board, step->theirs, step->mine),
                                        forced);
}
