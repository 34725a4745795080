/* Mark Glickman's Glicko-2 rating system. */
#pragma once

#include "games/game.h"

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

/* Rates one match as a rating period of its own, for both players. */
void glicko_rate_match(Glicko *first, Glicko *second, Seat winner);
