/* Seeded random numbers (SplitMix64). They are inline because searches call them in their inner
 * loop. Never use them for secrets: see secret.h. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Rng;

static inline uint64_t rng_next(Rng *rng)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Mixing the seed keeps the streams of neighbouring seeds apart. */
static inline Rng rng_from_seed(uint64_t seed)
{
    Rng mixer = {seed};
    return (Rng){rng_next(&mixer)};
}

/* From 0 to bound - 1. */
static inline uint32_t rng_below(Rng *rng, uint32_t bound)
{
    return (uint32_t)(((rng_next(rng) >> 32) * bound) >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double rng_fraction(Rng *rng)
{
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}
