/* A Connect Four position as the solver sees it. A set of cells gives each column a byte, from the
 * bottom up. The two spare bits above a column keep lines from wrapping into the next. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The search is compiled once for each kind of processor, and these must become part of each. */
#define C4_INLINE static inline __attribute__((always_inline))

#define C4_COLUMNS 7
#define C4_CELLS 42
#define C4_BOTTOM_ROW UINT64_C(0x01010101010101)
#define C4_BOARD (C4_BOTTOM_ROW * 0x3f)
#define C4_LID (C4_BOTTOM_ROW << 6)
#define C4_ODD_ROWS (C4_BOTTOM_ROW * 0x15) /* The bottom row is the first. */
#define C4_EVEN_ROWS (C4_BOTTOM_ROW * 0x2a)

typedef uint64_t Cells;

/* One set for each direction of a line, and the distance between neighbours in each. */
typedef Cells Directions __attribute__((vector_size(32)));
#define C4_STEP ((Directions){1, 7, 8, 9})

/* These are macros because a function would pass vectors differently on each kind of processor. */
#define C4_UNION(sets) ((sets)[0] | (sets)[1] | (sets)[2] | (sets)[3])
#define C4_STARTS_OF_FOURS(discs)                                                                  \
    ({                                                                                             \
        Directions pairs = (Directions){0} | (discs);                                              \
        pairs &= pairs >> C4_STEP;                                                                 \
        pairs &pairs >> 2 * C4_STEP;                                                               \
    })
/* Every cell that is higher than one of these, in the same column. */
#define C4_ABOVE(cells) (~(((cells) | C4_LID) ^ (((cells) | C4_LID) - C4_BOTTOM_ROW)) & C4_BOARD)

/* A threat is an empty cell that would complete a four. */
typedef struct {
    Cells mover;
    Cells other;
    Cells other_threats;
    int ply;
} C4Position;

C4_INLINE Cells c4_column(int column)
{
    return UINT64_C(0x3f) << column * 8;
}

C4_INLINE int c4_column_of(Cells cell)
{
    return __builtin_ctzll(cell) / 8;
}

C4_INLINE Cells c4_mirrored(Cells cells)
{
    return __builtin_bswap64(cells) >> 8;
}

C4_INLINE bool c4_has_four(Cells discs)
{
    Directions starts = C4_STARTS_OF_FOURS(discs);
    return C4_UNION(starts);
}

C4_INLINE Cells c4_cells_in_fours(Cells discs)
{
    Directions runs = C4_STARTS_OF_FOURS(discs);
    runs |= runs << C4_STEP;
    runs |= runs << 2 * C4_STEP;
    return C4_UNION(runs);
}

C4_INLINE Cells c4_threats(Cells discs, Cells empty)
{
    Directions all = {discs, discs, discs, discs};
    Directions one_before = all << C4_STEP;
    Directions one_after = all >> C4_STEP;
    Directions two_before = one_before & one_before << C4_STEP;
    Directions two_after = one_after & one_after >> C4_STEP;
    Directions gaps = (two_before & (one_after | two_before << C4_STEP)) |
                      (two_after & (one_before | two_after >> C4_STEP));
    return C4_UNION(gaps) & empty;
}

C4_INLINE Cells c4_empty(const C4Position *position)
{
    return C4_BOARD ^ position->mover ^ position->other;
}

C4_INLINE Cells c4_playable(const C4Position *position)
{
    return ((position->mover | position->other) + C4_BOTTOM_ROW) & C4_BOARD;
}

C4_INLINE Cells c4_winning_moves(const C4Position *position)
{
    return c4_threats(position->mover, c4_playable(position));
}

/* The moves after which the other player cannot win at once. */
C4_INLINE Cells c4_safe_moves(const C4Position *position)
{
    Cells moves = c4_playable(position);
    Cells forced = moves & position->other_threats;
    if (forced)
        moves = forced & (forced - 1) ? 0 : forced;
    return moves & ~(position->other_threats >> 1);
}

C4_INLINE C4Position c4_after(const C4Position *position, Cells cell)
{
    return (C4Position){
        .mover = position->other,
        .other = position->mover | cell,
        .other_threats = c4_threats(position->mover | cell, c4_empty(position) ^ cell),
        .ply = position->ply + 1,
    };
}
