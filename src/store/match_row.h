/* Between matches and rows: what the writer, the reader and `verify` must agree on. */
#pragma once

#include "store/db.h"
#include "store/glicko.h"
#include "store/reader.h"

#define MOVE_NAME_MOST_BYTES 15
#define MOVES_TEXT_SIZE (GAME_MAX_MOVES * (MOVE_NAME_MOST_BYTES + 1))

void moves_to_text(const Board *board, char text[MOVES_TEXT_SIZE]);
/* Plays them on the board, up to the first that is illegal. */
gboolean moves_from_text(Board *board, const char *moves, GError **error);

/* Sets an error that names the column and quotes its text, and returns FALSE. */
gboolean row_fail_unknown(sqlite3_stmt *row, int column, GError **error);

/* The start of a query whose rows match_from_row() reads. */
#define SELECT_MATCHES                                                                             \
    "SELECT m.id, m.game, a.name, b.name, m.started_at, m.ended_at, m.winner, m.reason,"           \
    " m.provisional, m.first_rating, m.second_rating, m.moves, m.detail,"                          \
    " m.first_late_moves, m.second_late_moves, m.end_order, m.move_notes, m.house_hurried,"        \
    " (SELECT name FROM tournaments WHERE id = m.tournament), m.round, m.pairing FROM matches m"   \
    " LEFT JOIN players a ON a.id = m.first LEFT JOIN players b ON b.id = m.second"

enum {
    COLUMN_ID,
    COLUMN_GAME,
    COLUMN_FIRST,
    COLUMN_SECOND,
    COLUMN_STARTED_AT,
    COLUMN_ENDED_AT,
    COLUMN_WINNER,
    COLUMN_REASON,
    COLUMN_PROVISIONAL,
    COLUMN_FIRST_RATING,
    COLUMN_SECOND_RATING,
    COLUMN_MOVES,
    COLUMN_DETAIL,
    COLUMN_FIRST_LATE_MOVES,
    COLUMN_SECOND_LATE_MOVES,
    COLUMN_END_ORDER,
    COLUMN_MOVE_NOTES,
    COLUMN_HOUSE_HURRIED,
    COLUMN_TOURNAMENT,
};

/* Replays the moves through the rules. The error names the match and what is wrong with it. */
Match *match_from_row(sqlite3_stmt *row, GError **error);

/* From the columns rating, deviation and volatility, which start at this one. */
Glicko glicko_from_row(sqlite3_stmt *row, int column);

/* From the columns tournament, round and pairing, which start at this one. */
TournamentPlace place_from_row(sqlite3_stmt *row, int column);
/* A round's or a pairing's number as a column's value: NULL outside a tournament. */
#define DB_IN_PLACE(place, value) (*(place)->name ? DB_INT(value) : DB_NULL)

/* From the columns wins, losses and ties, which start at this one. */
Tally tally_from_row(sqlite3_stmt *row, int column);
/* As reader_totals(), within a transaction. */
Totals totals_load(Db *db, const GameRules *game);
