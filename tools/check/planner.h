/* Chooses moves that lead to the endings not yet tested, whether the other side is a person who
 * follows advice or a program with habits of its own. */
#pragma once

#include "games/board.h"

#include <glib.h>

typedef struct MovePlanner MovePlanner;

MovePlanner *planner_new(Seat own_seat);
void planner_free(MovePlanner *planner);

/* The best of these moves for us. */
Move planner_choose(MovePlanner *planner, const Board *board, const Move *moves, int count);

/* What to ask of the other side. */
Move planner_advise(MovePlanner *planner, const Board *board);

/* The other side made this move on that board. */
void planner_observe(MovePlanner *planner, const Board *board, Move move);

/* Whether the finished match has an outcome that no earlier one had, or such a line of the other
 * side's. One that misses a line of ours shows it at once, by moving. */
gboolean planner_is_new_ending(const MovePlanner *planner, const Board *board);

/* " on a diagonal", " in a column" or "", to follow "it had won". */
const char *planner_line_name(const Board *board);

void planner_finish_match(MovePlanner *planner, const Board *board);

/* A win, a loss, a tie, both diagonals and a column. */
gboolean planner_has_seen_all(const MovePlanner *planner);
