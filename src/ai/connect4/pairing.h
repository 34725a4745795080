/* Proofs that need no search. The player who is not to move divides the empty cells into pairs, and
 * answers each move with the other cell of its pair. Most pairs stand one above the other, and the
 * mover then only ever gets the lower cell. The cells left over are all playable, and are paired
 * with each other. This is Allis's claimeven and baseinverse. */
#pragma once

#include "ai/connect4/position.h"
#include "ai/engine.h"

/* The most that the mover can reach, if these are all the empty cells that the mover can get. */
C4_INLINE Value c4_value_with_cells(const C4Position *position, Cells movers)
{
    Cells answers = c4_empty(position) & ~movers;
    /* The match ends at a threat that an answer fills, so nothing above it counts. Nor does a four
     * that lies straight above one of the other player's, which is complete first. */
    movers &= ~C4_ABOVE(position->other_threats & answers);
    Directions other_fours = C4_STARTS_OF_FOURS(position->other | answers);
    Directions mover_fours = C4_STARTS_OF_FOURS(position->mover | movers) & ~C4_ABOVE(other_fours);
    if (C4_UNION(mover_fours))
        return VALUE_WIN;
    return C4_UNION(other_fours) ? VALUE_LOSS : VALUE_TIE;
}

/* `lower` has the lower cell of each upright pair, and `spare` the cells left over. */
C4_INLINE Value c4_value_with_pairs(const C4Position *position, Cells lower, Cells spare)
{
    Cells one = spare & -spare;
    Cells rest = spare ^ one;
    if (!spare || rest & (rest - 1))
        return c4_value_with_cells(position, lower | spare);
    /* Of just two, the mover gets one and not the other. */
    Value value = c4_value_with_cells(position, lower | one);
    if (value == VALUE_WIN)
        return value;
    Value other_value = c4_value_with_cells(position, lower | rest);
    return MAX(value, other_value);
}

/* The mover's value is no higher than this. */
C4_INLINE Value c4_upper_bound(const C4Position *position)
{
    Cells empty = c4_empty(position);
    Cells playable = c4_playable(position);
    if (position->ply % 2 == 0)
        return c4_value_with_pairs(position, empty & C4_ODD_ROWS, playable & C4_EVEN_ROWS);

    /* An odd number of cells is left. A threat in an odd row makes it even, by cutting off the
     * cells above it, and is the upper cell of a pair. */
    for (Cells threats = position->other_threats & C4_ODD_ROWS & ~playable; threats;
         threats &= threats - 1) {
        Cells threat = threats & -threats;
        Cells lower_rows = C4_ODD_ROWS ^ c4_column(c4_column_of(threat));
        if (c4_value_with_pairs(position, empty & lower_rows, playable & ~lower_rows) != VALUE_WIN)
            return VALUE_LOSS;
    }
    return c4_has_four(position->mover | empty) ? VALUE_WIN : VALUE_TIE;
}
