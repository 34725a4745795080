/* A Gomoku position that keeps each free cell's shapes, and their sums, up to date. It is plain
 * bytes: a search copies it and plays on the copy. */
#pragma once

#include "ai/gomoku/patterns.h"
#include "games/board.h"

#define SIDE 15
#define N_CELLS (SIDE * SIDE) /* A cell's number is its Move. */
#define N_LINES (2 * SIDE - 1)

typedef struct {
    guint64 hash;
    guint64 threat_counts[2]; /* By seat: a byte for each Threat, and the last for none. */
    int values[2];            /* By the seat to move. */
    int ply;
    guint32 lines[N_DIRECTIONS][N_LINES]; /* Two bits a cell, as in Neighbours. */
    Shape shapes[N_CELLS][2];             /* By seat. Of use only for free cells. */
    guint8 threats[2][N_CELLS + 7];       /* By seat. Read eight at a time. */
    guint8 is_taken[N_CELLS];
} GomokuPosition;

void position_from_board(GomokuPosition *position, const PatternTables *tables, const Board *board);
void position_play(GomokuPosition *position, const PatternTables *tables, Move cell);

/* The hash of the position after this move. */
static inline guint64 position_hash_after(const GomokuPosition *position, Move cell)
{
    return position->hash ^ rng_from_seed(2 * cell + position->ply % 2).state;
}

static inline int position_count(const GomokuPosition *position, Seat seat, Threat threat)
{
    return (guint8)(position->threat_counts[seat] >> 8 * __builtin_ctz(threat));
}

static inline gboolean position_has_four(const GomokuPosition *position, Seat seat)
{
    return position_count(position, seat, THREAT_OPEN_FOUR) |
           position_count(position, seat, THREAT_FOUR_THREE) |
           position_count(position, seat, THREAT_FOUR);
}

/* Lists the cells where the seat would make one of these threats, and returns how many. */
int position_find(const GomokuPosition *position, Seat seat, unsigned threats, Move *cells);

/* The other seat threatens an open four. Lists every move that does not lose to it at once: those
 * that prevent it, and the mover's fours. */
int position_defences(const GomokuPosition *position, const PatternTables *tables, Move *cells);
