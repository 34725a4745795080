#include "model/match.h"

#include <string.h>

static const char *const reason_names[N_REASONS] = {
    [REASON_RULES] = "rules",
    [REASON_RESIGNED] = "resigned",
    [REASON_TIMEOUT] = "timeout",
    [REASON_ABANDONED] = "abandoned",
    [REASON_CRASHED] = "crashed",
    [REASON_ABORTED] = "aborted",
    [REASON_ILLEGAL_MOVE] = "illegal-move",
};

Match *match_copy(const Match *match)
{
    Match *copy = g_memdup2(match, sizeof *match);
    copy->detail = g_strdup(match->detail);
    return copy;
}

void match_free(Match *match)
{
    g_free(match->detail);
    g_free(match);
}

Seat match_turn(const Match *match)
{
    return match->reason == REASON_NONE ? board_turn(&match->board) : SEAT_NONE;
}

const char *match_last_mover(const Match *match)
{
    Seat seat = board_last_mover(&match->board);
    return seat == SEAT_NONE ? NULL : match->names[seat];
}

gboolean match_counts(const Match *match)
{
    return match->reason != REASON_NONE && match->reason != REASON_ABORTED;
}

Result match_result_for(const Match *match, Seat seat)
{
    if (seat == SEAT_NONE || !match_counts(match))
        return RESULT_NONE;
    if (match->winner == SEAT_NONE)
        return RESULT_TIE;
    return match->winner == seat ? RESULT_WIN : RESULT_LOSS;
}

const char *reason_name(Reason reason)
{
    return reason_names[reason];
}

gboolean reason_from_name(const char *name, Reason *reason)
{
    for (Reason candidate = REASON_RULES; candidate < N_REASONS; candidate++) {
        if (strcmp(name, reason_names[candidate]) == 0) {
            *reason = candidate;
            return TRUE;
        }
    }
    return FALSE;
}

const char *result_name(Result result)
{
    static const char *const names[] = {"none", "win", "loss", "tie"};
    return names[result];
}

void tally_add(Tally *tally, Result result)
{
    tally->played += result != RESULT_NONE;
    tally->wins += result == RESULT_WIN;
    tally->losses += result == RESULT_LOSS;
    tally->ties += result == RESULT_TIE;
}
