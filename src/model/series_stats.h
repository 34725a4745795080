/* The totals of a series: consecutive matches between the same two players. */
#pragma once

#include "model/match.h"

/* All that the lab's board class keeps, from one player's side. */
typedef struct {
    const char *names[2];   /* By seat; NULL before any series. */
    const char *last_mover; /* NULL before any move. */
    Seat seat;
    Tally tally;
} SeriesStats;
