/* Mark Glickman's Glicko-2 rating system. */
#pragma once

#include <stddef.h>

typedef struct {
    double rating;
    double deviation;
    double volatility;
} Glicko;

#define GLICKO_UNRATED ((Glicko){.rating = 1500, .deviation = 350, .volatility = 0.06})

typedef struct {
    Glicko opponent;
    double score; /* 1, 0.5 or 0. */
} GlickoResult;

/* After a rating period with at least one result. */
Glicko glicko_update(Glicko player, const GlickoResult *results, size_t n_results);
