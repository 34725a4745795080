/* Between matches and rows: what the writer, the reader and `verify` must agree on. */
#pragma once

#include "store/db.h"
#include "store/glicko.h"
#include "store/reader.h"

#define MOVE_NAME_MOST_BYTES 15
#define MOVES_TEXT_SIZE (GAME_MAX_MOVES * (MOVE_NAME_MOST_BYTES + 1))

void moves_to_text(const Board *board, char text[MOVES_TEXT_SIZE]);

/* The start of a query whose rows match_from_row() reads. */
#define SELECT_MATCHES                                                                             \
    "SELECT m.id, m.game, a.name, b.name, m.started_at, m.ended_at, m.winner, m.reason,"           \
    " m.provisional, m.first_rating, m.second_rating, m.moves, m.detail,"                          \
    " m.first_late_moves, m.second_late_moves, m.end_order FROM matches m"                         \
    " LEFT JOIN players a ON a.id = m.first LEFT JOIN players b ON b.id = m.second"

/* Replays the moves through the rules. The error names the match and what is wrong with it. */
Match *match_from_row(sqlite3_stmt *row, GError **error);

/* The seat's rating after a rated match. */
gint64 rating_from_row(sqlite3_stmt *row, Seat seat);

gint64 end_order_from_row(sqlite3_stmt *row);

/* From the columns rating, deviation and volatility, which start at this one. */
Glicko glicko_from_row(sqlite3_stmt *row, int column);

/* From the columns wins, losses and ties, which start at this one. */
Tally tally_from_row(sqlite3_stmt *row, int column);
