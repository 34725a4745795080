#include "model/series_stats.h"

SeriesStats series_stats_new(const char *first, const char *second, Seat seat)
{
    SeriesStats stats = {.seat = seat, .last_mover = SEAT_NONE};
    g_strlcpy(stats.names[SEAT_FIRST], first, NAME_SIZE);
    g_strlcpy(stats.names[SEAT_SECOND], second, NAME_SIZE);
    return stats;
}

gboolean series_stats_has_players(const SeriesStats *stats)
{
    return stats->names[SEAT_FIRST][0] != '\0';
}

void series_stats_note_move(SeriesStats *stats, const Match *match)
{
    if (match->board.n_moves > 0)
        stats->last_mover = board_last_mover(&match->board);
}

void series_stats_count_match(SeriesStats *stats, const Match *match)
{
    tally_add(&stats->tally, match_result_for(match, stats->seat));
}

void tally_remove(Tally *tally, Result result)
{
    tally->played -= result != RESULT_NONE;
    tally->wins -= result == RESULT_WIN;
    tally->losses -= result == RESULT_LOSS;
    tally->ties -= result == RESULT_TIE;
}

SeriesStats series_stats_for_seat(const SeriesStats *stats, Seat seat)
{
    SeriesStats view = *stats;
    view.seat = seat;
    if (seat != stats->seat) {
        view.tally.wins = stats->tally.losses;
        view.tally.losses = stats->tally.wins;
    }
    return view;
}

const char *series_stats_last_mover(const SeriesStats *stats, const char *otherwise)
{
    gboolean has_moved = series_stats_has_players(stats) && stats->last_mover != SEAT_NONE;
    return has_moved ? stats->names[stats->last_mover] : otherwise;
}
