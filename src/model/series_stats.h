/* The totals of a series: consecutive matches between the same two players. */
#pragma once

#include "model/match.h"

/* A plain value that may be copied. All zeroes mean that there has been no series. */
typedef struct {
    char names[2][NAME_SIZE]; /* By seat. */
    Seat seat;                /* The player whose wins and losses the tally counts. */
    Seat last_mover;          /* SEAT_NONE before the first move of the series. */
    Tally tally;
} SeriesStats;

SeriesStats series_stats_new(const char *first, const char *second, Seat seat);

/* Whether `stats` came from series_stats_new(). */
gboolean series_stats_has_players(const SeriesStats *stats);

/* Call it after each move, to keep the last mover up to date. */
void series_stats_note_move(SeriesStats *stats, const Match *match);

/* Call it once for each match that ends. An aborted match changes nothing. */
void series_stats_count_match(SeriesStats *stats, const Match *match);

/* Takes back a tally_add(), for a result that a host announced and then lost. */
void tally_remove(Tally *tally, Result result);

/* The same totals as the player in `seat` sees them. */
SeriesStats series_stats_for_seat(const SeriesStats *stats, Seat seat);

/* The name of the last player to move, or `otherwise` if nobody has moved. */
const char *series_stats_last_mover(const SeriesStats *stats, const char *otherwise);
