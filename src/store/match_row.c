#include "store/match_row.h"

#include "base/error.h"
#include "base/text.h"
#include "games/registry.h"

#include <string.h>

void moves_to_text(const Board *board, char text[MOVES_TEXT_SIZE])
{
    char *end = text;
    *end = '\0';
    for (int ply = 0; ply < board->n_moves; ply++) {
        const char *name = board_move_name(board, ply);
        g_assert(strlen(name) <= MOVE_NAME_MOST_BYTES);
        if (ply)
            *end++ = ' ';
        end = stpcpy(end, name);
    }
}

gboolean moves_from_text(Board *board, const char *moves, GError **error)
{
    while (*moves) {
        size_t length = strcspn(moves, " ");
        char name[MOVE_NAME_MOST_BYTES + 1] = "";
        if (length < sizeof name)
            memcpy(name, moves, length);
        const char *refusal = board_try(board, name);
        if (refusal) {
            g_autofree char *quoted = text_quote(moves, (gssize)length);
            return fail(error, "move %d, %s, is illegal: %s", board->n_moves + 1, quoted, refusal);
        }
        moves += length + (moves[length] == ' ');
    }
    return TRUE;
}

gboolean row_fail_unknown(sqlite3_stmt *row, int column, GError **error)
{
    g_autofree char *quoted = text_quote(db_text(row, column), -1);
    return fail(error, "unknown %s %s", sqlite3_column_name(row, column), quoted);
}

static gboolean fill(Match *match, sqlite3_stmt *row, GError **error)
{
    const GameRules *game = games_find(db_text(row, COLUMN_GAME));
    if (!game)
        return row_fail_unknown(row, COLUMN_GAME, error);
    if (!reason_from_name(db_text(row, COLUMN_REASON), &match->reason))
        return row_fail_unknown(row, COLUMN_REASON, error);
    match->winner = SEAT_NONE;
    if (!db_is_null(row, COLUMN_WINNER) &&
        !seat_from_name(db_text(row, COLUMN_WINNER), &match->winner))
        return row_fail_unknown(row, COLUMN_WINNER, error);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        g_strlcpy(match->names[seat], db_text(row, COLUMN_FIRST + (int)seat), NAME_SIZE);
        match->late_moves[seat] = sqlite3_column_int(row, COLUMN_FIRST_LATE_MOVES + (int)seat);
        if (!*match->names[seat])
            return fail(error, "its %s player is not among the players", seat_name(seat));
    }
    match->started_at_ms = sqlite3_column_int64(row, COLUMN_STARTED_AT);
    match->ended_at_ms = sqlite3_column_int64(row, COLUMN_ENDED_AT);
    match->provisional = sqlite3_column_int(row, COLUMN_PROVISIONAL);
    match->is_house_hurried = sqlite3_column_int(row, COLUMN_HOUSE_HURRIED);
    match->rated = !db_is_null(row, COLUMN_FIRST_RATING);
    if (!db_is_null(row, COLUMN_DETAIL))
        match->detail = g_strdup(db_text(row, COLUMN_DETAIL));
    if (!db_is_null(row, COLUMN_MOVE_NOTES))
        match->move_notes = g_strdup(db_text(row, COLUMN_MOVE_NOTES));
    match->tournament = place_from_row(row, COLUMN_TOURNAMENT);
    match->board = board_start(game);
    return moves_from_text(&match->board, db_text(row, COLUMN_MOVES), error);
}

Match *match_from_row(sqlite3_stmt *row, GError **error)
{
    g_autoptr(Match) match = g_new0(Match, 1);
    match->id = sqlite3_column_int64(row, COLUMN_ID);
    if (fill(match, row, error))
        return g_steal_pointer(&match);
    g_prefix_error(error, "match %" G_GUINT64_FORMAT ": ", match->id);
    return NULL;
}

Glicko glicko_from_row(sqlite3_stmt *row, int column)
{
    return (Glicko){
        .rating = sqlite3_column_double(row, column),
        .deviation = sqlite3_column_double(row, column + 1),
        .volatility = sqlite3_column_double(row, column + 2),
    };
}

TournamentPlace place_from_row(sqlite3_stmt *row, int column)
{
    TournamentPlace place = {.round = sqlite3_column_int(row, column + 1),
                             .pairing = sqlite3_column_int(row, column + 2)};
    g_strlcpy(place.name, db_text(row, column), sizeof place.name);
    return place;
}

Tally tally_from_row(sqlite3_stmt *row, int column)
{
    Tally tally = {
        .wins = sqlite3_column_int64(row, column),
        .losses = sqlite3_column_int64(row, column + 1),
        .ties = sqlite3_column_int64(row, column + 2),
    };
    tally.played = tally.wins + tally.losses + tally.ties;
    return tally;
}

void totals_add(Totals *totals, const Match *match)
{
    Result result = match_result_for(match, SEAT_FIRST);
    totals->played += result != RESULT_NONE;
    totals->first_wins += result == RESULT_WIN;
    totals->second_wins += result == RESULT_LOSS;
    totals->ties += result == RESULT_TIE;
    totals->aborted += result == RESULT_NONE;
}

Totals totals_load(Db *db, const GameRules *game)
{
    sqlite3_stmt *row = DB_QUERY(db,
                                 "SELECT sum(first_wins), sum(second_wins), sum(ties), sum(aborted)"
                                 " FROM totals WHERE ?1 IS NULL OR game = ?1",
                                 DB_TEXT(game ? game->name : NULL));
    if (!db_next(db, row))
        return (Totals){0};
    Tally of_first = tally_from_row(row, 0);
    return (Totals){
        .played = of_first.played,
        .first_wins = of_first.wins,
        .second_wins = of_first.losses,
        .ties = of_first.ties,
        .aborted = sqlite3_column_int64(row, 3),
    };
}
