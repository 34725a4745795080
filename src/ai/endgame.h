/* Exact alpha-beta search for games too large to solve from the start. It remembers what it has
 * proved in a table of fixed size, so an attempt that runs out of effort helps the next. */
#pragma once

#include "ai/stop_check.h"
#include "games/board.h"

typedef struct Endgame Endgame;

Endgame *endgame_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Endgame, g_free)

/* The outcome under perfect play, or OUTCOME_OPEN if it was stopped or ran out of positions. Counts
 * `positions_left` down. */
Outcome endgame_solve(Endgame *endgame, const Board *board, guint64 *positions_left,
                      StopCheck *stop);
