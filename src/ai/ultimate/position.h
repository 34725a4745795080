/* Ultimate as its engine plays it. The rules are those of games/ultimate.c, with the same numbers
 * for moves, but a position also knows where a small board can be won at once. */
#pragma once

#include "games/game.h"
#include "games/nine.h"

#define N_CELLS (NINE * NINE)
#define N_PATTERNS 19683 /* Of a small board: 3 to the 9th. */
#define ANY_BOARD NINE
#define N_SYMMETRIES 8

/* The large board. Each set is one of small boards. */
typedef struct {
    uint16_t won[2];     /* By seat. */
    uint16_t threats[2]; /* Open boards that the seat can win with one move. */
    uint16_t closed;
    uint16_t forced; /* The board of the next move, or ANY_BOARD. */
} LargeBoard;

/* A won board is filled with its winner's marks, since the rest no longer matters. */
typedef struct {
    uint16_t marks[2][NINE];
    LargeBoard large;
    int ply;
} Position;

/* What a move changes. */
typedef struct {
    unsigned mine, theirs; /* The marks in its board, as the mover sees them. */
    unsigned won, my_threats, their_threats, closed, forced;
    Outcome outcome;
} Step;

/* By set: the places that would give it a line, and the set as a number in base 3. */
extern const uint16_t ultimate_completing[ALL_NINE + 1];
extern const uint16_t ultimate_ternary[ALL_NINE + 1];

static inline unsigned pattern_of(unsigned mine, unsigned theirs)
{
    return ultimate_ternary[mine] + 2 * ultimate_ternary[theirs];
}

/* Where a place of a three-by-three grid goes when the grid is turned or mirrored. */
static inline int turned_place(int symmetry, int place)
{
    int row = symmetry & 1 ? 2 - place / 3 : place / 3;
    int column = symmetry & 2 ? 2 - place % 3 : place % 3;
    return symmetry & 4 ? column * 3 + row : row * 3 + column;
}

static inline Seat position_turn(const Position *position)
{
    return position->ply & 1;
}

static inline unsigned position_free_cells(const Position *position, unsigned board)
{
    return ALL_NINE ^ (position->marks[0][board] | position->marks[1][board]);
}

static inline unsigned allowed_boards(unsigned closed, unsigned forced)
{
    return forced == ANY_BOARD ? ALL_NINE ^ closed : 1U << forced;
}

static inline int position_moves(const Position *position, Move moves[N_CELLS])
{
    int count = 0;
    unsigned boards = allowed_boards(position->large.closed, position->large.forced);
    for (; boards; boards &= boards - 1) {
        int board = __builtin_ctz(boards);
        for (unsigned cells = position_free_cells(position, board); cells; cells &= cells - 1)
            moves[count++] = (Move)(board * NINE + __builtin_ctz(cells));
    }
    return count;
}

static inline __attribute__((always_inline)) Step position_step(const Position *position, Move move)
{
    const LargeBoard *large = &position->large;
    unsigned me = position_turn(position), them = me ^ 1;
    unsigned board = move / NINE, cell = move % NINE, bit = 1U << board;
    unsigned before = position->marks[me][board];
    Step step = {.mine = before | 1U << cell,
                 .theirs = position->marks[them][board],
                 .won = large->won[me],
                 .closed = large->closed,
                 .outcome = OUTCOME_OPEN};
    if (ultimate_completing[before] >> cell & 1) {
        if (ultimate_completing[step.won] & bit)
            step.outcome = outcome_won_by(me);
        step.mine = ALL_NINE;
        step.theirs = 0;
        step.won |= bit;
    }
    unsigned empty = ALL_NINE ^ (step.mine | step.theirs);
    step.closed |= (unsigned)!empty << board;
    step.my_threats = (large->threats[me] & ~bit) |
                      (unsigned)((ultimate_completing[step.mine] & empty) != 0) << board;
    step.their_threats = (large->threats[them] & ~bit) |
                         (unsigned)((ultimate_completing[step.theirs] & empty) != 0) << board;
    step.forced = step.closed >> cell & 1 ? ANY_BOARD : cell;
    if (step.closed == ALL_NINE && step.outcome == OUTCOME_OPEN) {
        int lead = __builtin_popcount(step.won) - __builtin_popcount(large->won[them]);
        step.outcome = lead == 0 ? OUTCOME_TIE : outcome_won_by(lead > 0 ? me : them);
    }
    return step;
}

/* Whether the opponent can answer the step by making a line of boards. */
static inline bool step_loses_at_once(const Position *position, const Step *step)
{
    unsigned their_boards = position->large.won[position_turn(position) ^ 1];
    return ultimate_completing[their_boards] & step->their_threats &
           allowed_boards(step->closed, step->forced);
}

static inline Outcome position_play(Position *position, Move move)
{
    unsigned me = position_turn(position), them = me ^ 1;
    Step step = position_step(position, move);
    position->marks[me][move / NINE] = step.mine;
    position->marks[them][move / NINE] = step.theirs;
    position->large.won[me] = step.won;
    position->large.threats[me] = step.my_threats;
    position->large.threats[them] = step.their_threats;
    position->large.closed = step.closed;
    position->large.forced = step.forced;
    position->ply++;
    return step.outcome;
}

static inline Position position_start(void)
{
    return (Position){.large.forced = ANY_BOARD};
}
