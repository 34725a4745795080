/* Which move the solver tries first. A bad guess costs time, and never changes a value. */
#pragma once

#include "ai/connect4/position.h"

C4_INLINE int c4_count_fours(Cells discs)
{
    Directions starts = C4_STARTS_OF_FOURS(discs);
    return __builtin_popcountll(starts[0]) + __builtin_popcountll(starts[1]) +
           __builtin_popcountll(starts[2]) + __builtin_popcountll(starts[3]);
}

/* Of the move into `next`. As the board fills up, the first player tends to get the odd rows and
 * the second the even ones, so each player's threats count double in those rows. */
C4_INLINE int c4_promise(const C4Position *next, Cells cell)
{
    static const uint8_t lines_through[C4_COLUMNS][8] = {
        {3, 4, 5, 5, 4, 3},   {4, 6, 8, 8, 6, 4}, {5, 8, 11, 11, 8, 5}, {7, 10, 13, 13, 10, 7},
        {5, 8, 11, 11, 8, 5}, {4, 6, 8, 8, 6, 4}, {3, 4, 5, 5, 4, 3},
    };
    int row = __builtin_ctzll(cell) % 8;
    Cells own_rows = next->ply % 2 ? C4_ODD_ROWS : C4_EVEN_ROWS;
    Cells their_cells = c4_empty(next) & ~own_rows;
    Cells their_threats = c4_threats(next->mover, their_cells);
    Cells lasting_threats = next->other_threats & ~c4_playable(next) & ~C4_ABOVE(their_threats);

    int threats =
        __builtin_popcountll(lasting_threats) + __builtin_popcountll(lasting_threats & own_rows);
    int replies = __builtin_popcountll(c4_safe_moves(next));
    int their_fours = c4_count_fours(next->mover | their_cells);
    return 20 * threats - 5 * replies - 2 * their_fours + (cell & own_rows ? 5 : 0) +
           3 * lines_through[c4_column_of(cell)][row] + row;
}
