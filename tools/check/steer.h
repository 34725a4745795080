/* Moves that lead a match to the endings still to be seen, whether the other side is a person who
 * follows advice or a program with habits of its own. */
#pragma once

#include "games/board.h"

#include <glib.h>

typedef struct Steer Steer;

Steer *steer_new(Seat own_seat);
void steer_free(Steer *steer);

/* The best of these moves for us. */
Move steer_choose(Steer *steer, const Board *board, const Move *moves, int count);

/* What to ask of the other side. */
Move steer_advise(Steer *steer, const Board *board);

/* The other side made this move on that board. */
void steer_observe(Steer *steer, const Board *board, Move move);

/* Whether the finished match has an outcome that no earlier one had, or such a line of the other
 * side's. One that misses a line of ours shows it at once, by moving. */
gboolean steer_is_new_ending(const Steer *steer, const Board *board);

/* " on a diagonal", " in a column" or "", to follow "it had won". */
const char *steer_line_name(const Board *board);

void steer_finish_match(Steer *steer, const Board *board);

/* A win, a loss, a tie, both diagonals and a column. */
gboolean steer_has_seen_all(const Steer *steer);
