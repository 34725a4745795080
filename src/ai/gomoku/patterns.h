/* What a stone on a free cell would make: a Pattern along each of the four lines through the cell,
 * and of those together a threat and some weights. */
#pragma once

#include "games/game.h"

#include <glib.h>

#define N_DIRECTIONS 4
#define REACH 4 /* A five through a cell lies within this many cells of it. */

/* One more stone can turn each into the like of the next number: an open two into an open three. */
typedef enum {
    PATTERN_DEAD, /* No five fits. */
    PATTERN_ONE,
    PATTERN_OPEN_ONE,
    PATTERN_TWO,
    PATTERN_OPEN_TWO, /* These three differ in how many cells would make an open three. */
    PATTERN_WIDE_TWO,
    PATTERN_WIDEST_TWO,
    PATTERN_THREE,
    PATTERN_OPEN_THREE,
    PATTERN_WIDE_THREE, /* More than one cell would make an open four. */
    PATTERN_FOUR,
    PATTERN_OPEN_FOUR, /* More than one cell would make a five. */
    PATTERN_FIVE,
    N_PATTERNS,
} Pattern;

/* The eight cells around one on a line, two bits each: a bit by seat, or both off the board. */
typedef guint16 Neighbours;

/* A cell's patterns for one seat, four bits a direction. */
typedef guint16 Shape;
#define N_SHAPE_KINDS 1820 /* Shapes that differ in more than the order of their patterns. */

/* A shape has one of these, the first that fits, or none. They are bits so as to make sets. */
typedef enum {
    THREAT_FIVE = 1 << 0,
    THREAT_OPEN_FOUR = 1 << 1, /* Or two fours. */
    THREAT_FOUR_THREE = 1 << 2,
    THREAT_FOUR = 1 << 3,
    THREAT_TWO_THREES = 1 << 4,
    THREAT_THREE = 1 << 5,
} Threat;
#define ANY_FOUR (THREAT_OPEN_FOUR | THREAT_FOUR_THREE | THREAT_FOUR)

/* Each is a number of 1/WEIGHT_UNIT in the logarithm of some odds. */
typedef enum {
    WEIGHT_VALUE_OWN, /* For the side to move's chances, if the shape is its own. */
    WEIGHT_VALUE_OTHER,
    WEIGHT_MOVE_OWN, /* For the cell being the best move. */
    WEIGHT_MOVE_OTHER,
    N_WEIGHT_USES,
} WeightUse;
#define WEIGHT_UNIT 1024

/* As in weights.bin, little-endian. */
typedef struct {
    gint16 by_kind[N_SHAPE_KINDS][N_WEIGHT_USES];
} GomokuWeights;

typedef struct {
    gint16 weights[N_WEIGHT_USES];
    guint16 kind;
    guint8 threat;
    guint8 counter; /* The first bit of the threat's byte in GomokuPosition.threat_counts. */
} ShapeFacts;

typedef struct {
    guint8 patterns[G_MAXUINT16 + 1]; /* By Neighbours: the first seat's, then the second's. */
    ShapeFacts shapes[N_PATTERNS << 12];
} PatternTables;

void pattern_tables_fill(PatternTables *tables, const GomokuWeights *weights);

static inline Pattern pattern_of(const PatternTables *tables, Neighbours neighbours, Seat seat)
{
    return tables->patterns[neighbours] >> 4 * seat & 0xf;
}

static inline Pattern shape_pattern(Shape shape, int direction)
{
    return shape >> 4 * direction & 0xf;
}

static inline Shape shape_with(Shape shape, int direction, Pattern pattern)
{
    return (Shape)((shape & ~(0xf << 4 * direction)) | pattern << 4 * direction);
}
