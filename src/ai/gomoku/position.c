#include "ai/gomoku/position.h"

#include <string.h>

#define OFF_BOARD 3U
#define ALL_LOW_BITS 0x15555U /* Of nine cells. */

/* From a cell to the next on its line: across, down, down to the right, and up to the right. */
static const int steps[N_DIRECTIONS] = {1, SIDE, SIDE + 1, 1 - SIDE};

typedef struct {
    int line;
    int place;
} LinePlace;

static inline LinePlace place_of(int cell, int direction)
{
    int row = cell / SIDE;
    int column = cell % SIDE;
    const LinePlace places[N_DIRECTIONS] = {
        {row, column}, {column, row}, {column - row + SIDE - 1, column}, {column + row, column}};
    return places[direction];
}

/* The 17 cells around a place, which is in the middle. */
static inline guint64 stretch_around(const GomokuPosition *position, int direction, LinePlace at)
{
    guint64 line = position->lines[direction][at.line];
    return (line << 4 * REACH | ~(G_GUINT64_CONSTANT(0x3fffffff) << 4 * REACH)) >> 2 * at.place;
}

/* Of the fifth of the first nine cells. */
static inline Neighbours neighbours_in(guint64 cells)
{
    return (cells & 0xff) | (cells >> 2 & 0xff00);
}

/* For each free cell within reach of the stretch's middle, bit 2 * (its distance + REACH). */
static inline unsigned free_in(guint64 stretch)
{
    return ~(stretch | stretch >> 1) >> 2 * REACH & ALL_LOW_BITS;
}

/* Adds a free cell's shape to the sums, or with a sign of -1 takes it out. */
static inline void count_shape(GomokuPosition *position, Seat seat, const ShapeFacts *facts,
                               int sign)
{
    position->threat_counts[seat] += (guint64)sign << facts->counter;
    position->values[seat] += sign * facts->weights[WEIGHT_VALUE_OWN];
    position->values[seat_other(seat)] += sign * facts->weights[WEIGHT_VALUE_OTHER];
}

static inline void set_pattern(GomokuPosition *position, const PatternTables *tables, int cell,
                               Seat seat, int direction, Pattern pattern)
{
    Shape old = position->shapes[cell][seat];
    Shape shape = shape_with(old, direction, pattern);
    position->shapes[cell][seat] = shape;
    position->threats[seat][cell] = tables->shapes[shape].threat;
    count_shape(position, seat, &tables->shapes[old], -1);
    count_shape(position, seat, &tables->shapes[shape], 1);
}

void position_play(GomokuPosition *restrict position, const PatternTables *restrict tables,
                   Move cell)
{
    position->hash = position_hash_after(position, cell);
    Seat mover = seat_at_ply(position->ply++);
    position->is_taken[cell] = TRUE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        count_shape(position, seat, &tables->shapes[position->shapes[cell][seat]], -1);
        position->threats[seat][cell] = 0;
    }
#pragma GCC unroll 4
    for (int direction = 0; direction < N_DIRECTIONS; direction++) {
        LinePlace at = place_of(cell, direction);
        position->lines[direction][at.line] |= 1U << (2 * at.place + mover);
        guint64 stretch = stretch_around(position, direction, at);
        for (unsigned cells = free_in(stretch); cells; cells &= cells - 1) {
            int shift = __builtin_ctz(cells);
            int other = cell + (shift / 2 - REACH) * steps[direction];
            Neighbours around = neighbours_in(stretch >> shift);
            set_pattern(position, tables, other, SEAT_FIRST, direction,
                        pattern_of(tables, around, SEAT_FIRST));
            set_pattern(position, tables, other, SEAT_SECOND, direction,
                        pattern_of(tables, around, SEAT_SECOND));
        }
    }
}

static void clear(GomokuPosition *position, const PatternTables *tables)
{
    memset(position, 0, sizeof *position);
    /* Diagonals are shorter than the room that they have. */
    memset(position->lines, 0xff, sizeof position->lines);
    for (int cell = 0; cell < N_CELLS; cell++) {
        for (int direction = 0; direction < N_DIRECTIONS; direction++) {
            LinePlace at = place_of(cell, direction);
            position->lines[direction][at.line] &= ~(OFF_BOARD << 2 * at.place);
        }
    }
    for (int cell = 0; cell < N_CELLS; cell++) {
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            count_shape(position, seat, &tables->shapes[0], 1);
            for (int direction = 0; direction < N_DIRECTIONS; direction++) {
                guint64 stretch = stretch_around(position, direction, place_of(cell, direction));
                set_pattern(position, tables, cell, seat, direction,
                            pattern_of(tables, neighbours_in(stretch >> 2 * REACH), seat));
            }
        }
    }
}

void position_from_board(GomokuPosition *position, const PatternTables *tables, const Board *board)
{
    clear(position, tables);
    for (int ply = 0; ply < board->n_moves; ply++)
        position_play(position, tables, board->moves[ply]);
}

int position_find(const GomokuPosition *position, Seat seat, unsigned threats, Move *cells)
{
    int count = 0;
    for (int first = 0; first < N_CELLS; first += 8) {
        guint64 eight = 0;
        memcpy(&eight, &position->threats[seat][first], sizeof eight);
        eight = GUINT64_FROM_LE(eight) & threats * G_GUINT64_CONSTANT(0x0101010101010101);
        for (; eight; eight &= eight - 1)
            cells[count++] = (Move)(first + __builtin_ctzll(eight) / 8);
    }
    return count;
}

/* Lists the moves after which the other seat makes no open four at this cell. */
static int list_spoilers(const GomokuPosition *position, const PatternTables *tables, Move cell,
                         Move *spoilers)
{
    Seat mover = seat_at_ply(position->ply);
    Shape shape = position->shapes[cell][seat_other(mover)];
    int count = 0;
    spoilers[count++] = cell;
    for (int direction = 0; direction < N_DIRECTIONS; direction++) {
        if (shape_pattern(shape, direction) < PATTERN_FOUR)
            continue;
        guint64 stretch = stretch_around(position, direction, place_of(cell, direction));
        for (unsigned cells = free_in(stretch); cells; cells &= cells - 1) {
            int shift = __builtin_ctz(cells);
            Neighbours after = neighbours_in(stretch >> 2 * REACH | 1U << (shift + mover));
            Pattern left = pattern_of(tables, after, seat_other(mover));
            if (tables->shapes[shape_with(shape, direction, left)].threat != THREAT_OPEN_FOUR)
                spoilers[count++] = (Move)(cell + (shift / 2 - REACH) * steps[direction]);
        }
    }
    return count;
}

int position_defences(const GomokuPosition *position, const PatternTables *tables, Move *cells)
{
    Seat mover = seat_at_ply(position->ply);
    int count = position_find(position, mover, ANY_FOUR, cells);
    Move threats[N_CELLS];
    int n_threats = position_find(position, seat_other(mover), THREAT_OPEN_FOUR, threats);
    guint8 n_spoiled[N_CELLS] = {0};
    for (int i = 0; i < n_threats; i++) {
        Move spoilers[1 + N_DIRECTIONS * 2 * REACH];
        for (int j = list_spoilers(position, tables, threats[i], spoilers); j-- > 0;) {
            Move cell = spoilers[j];
            if (++n_spoiled[cell] == n_threats && !(position->threats[mover][cell] & ANY_FOUR))
                cells[count++] = cell;
        }
    }
    return count;
}
