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

Match match_start(guint64 id, Board board, const char *first, const char *second, gint64 wall_ms)
{
    Match match = {.id = id, .board = board, .winner = SEAT_NONE, .started_at_ms = wall_ms};
    g_strlcpy(match.names[SEAT_FIRST], first, NAME_SIZE);
    g_strlcpy(match.names[SEAT_SECOND], second, NAME_SIZE);
    return match;
}

void match_set_time_control(Match *match, TimeControl control)
{
    match->clock = (MatchClock){.control = control, .left_ms = {control.base_ms, control.base_ms}};
}

gint64 match_begin_turn(Match *match, gint64 turn_time_ms)
{
    MatchClock *clock = &match->clock;
    clock->turn_left_ms = turn_time_ms;
    if (clock->control.base_ms > 0)
        clock->turn_left_ms = MIN(turn_time_ms, clock->left_ms[seat_at_ply(match->board.n_moves)]);
    return clock->turn_left_ms;
}

void match_spend_time(Match *match, gint64 spent_ms)
{
    MatchClock *clock = &match->clock;
    gint64 *left_ms = &clock->left_ms[seat_at_ply(match->board.n_moves)];
    clock->turn_left_ms = MAX(clock->turn_left_ms - spent_ms, 0);
    /* A move that was accepted stands, however late, so its player keeps a moment. */
    *left_ms = MAX(*left_ms - spent_ms, 1);
}

void match_play(Match *match, Move move, gint64 spent_ms)
{
    match_spend_time(match, spent_ms);
    match->clock.left_ms[seat_at_ply(match->board.n_moves)] += match->clock.control.increment_ms;
    board_play(&match->board, move);
}

void match_end(Match *match, Seat winner, Reason reason, const char *detail, gint64 wall_ms)
{
    g_assert(match->reason == REASON_NONE);
    match->winner = winner;
    match->reason = reason;
    match->detail = g_strdup(detail);
    /* The wall clock may have been set back. */
    match->ended_at_ms = MAX(wall_ms, match->started_at_ms);
}

void match_end_by_rules(Match *match, gint64 wall_ms)
{
    g_assert(match->board.outcome != OUTCOME_OPEN);
    match_end(match, outcome_winner(match->board.outcome), REASON_RULES, NULL, wall_ms);
}

Match match_duplicate(const Match *match)
{
    Match copy = *match;
    copy.detail = g_strdup(match->detail);
    copy.move_notes = g_strdup(match->move_notes);
    return copy;
}

void match_clear(Match *match)
{
    g_clear_pointer(&match->detail, g_free);
    g_clear_pointer(&match->move_notes, g_free);
}

Match *match_copy(const Match *match)
{
    Match *copy = g_new(Match, 1);
    *copy = match_duplicate(match);
    return copy;
}

void match_free(Match *match)
{
    match_clear(match);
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

char *match_moves_text(const Match *match)
{
    GString *text = g_string_new(NULL);
    for (int ply = 0; ply < match->board.n_moves; ply++) {
        g_string_append(text, ply ? " " : "");
        g_string_append(text, board_move_name(&match->board, ply));
    }
    return g_string_free(text, FALSE);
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

void tally_put_json(JsonWriter *json, const Tally *tally)
{
    json_put_int(json, "played", (gint64)tally->played);
    json_put_int(json, "wins", (gint64)tally->wins);
    json_put_int(json, "losses", (gint64)tally->losses);
    json_put_int(json, "ties", (gint64)tally->ties);
}
