#include "model/match_words.h"

char *match_describe_forfeit(const Match *match)
{
    static const char *const deeds[N_REASONS] = {
        [REASON_RESIGNED] = "resigned", [REASON_TIMEOUT] = "ran out of time",
        [REASON_ABANDONED] = "left",    [REASON_ILLEGAL_MOVE] = "sent an illegal move",
        [REASON_CRASHED] = "crashed",
    };
    if (!deeds[match->reason] || match->winner == SEAT_NONE)
        return NULL;
    return g_strdup_printf("%s %s", match->names[seat_other(match->winner)], deeds[match->reason]);
}

static char *describe_turn(const Match *match)
{
    Seat turn = match_turn(match);
    if (turn == SEAT_NONE)
        return g_strdup("waiting for the result");
    const char *mover = match->names[turn];
    const char *other = match->names[seat_other(turn)];
    if (!match->is_away[seat_other(turn)])
        return g_strconcat(mover, match->is_away[turn] ? " is away" : " to move", NULL);
    if (match->is_away[turn])
        return g_strdup_printf("%s and %s are away", mover, other);
    return g_strdup_printf("%s to move; %s is away", mover, other);
}

char *match_describe(const Match *match)
{
    if (match->reason == REASON_NONE)
        return describe_turn(match);
    if (match->winner == SEAT_NONE)
        return g_strdup(match_counts(match) ? "tie" : "aborted");
    g_autofree char *forfeit = match_describe_forfeit(match);
    return g_strdup_printf("%s won%s%s", match->names[match->winner], forfeit ? ": " : "",
                           forfeit ?: "");
}
