#include "ai/gomoku/patterns.h"

#define N_NEIGHBOURS (2 * REACH)
#define N_SETS (1 << N_NEIGHBOURS)
#define FOUR_IN_A_ROW 0xf

/* By the neighbours that are blocked, and by those that hold the seat's own stones. */
typedef guint8 PatternsBySets[N_SETS][N_SETS];

/* The patterns with one more own stone are known. */
static Pattern classify(const guint8 by_own[N_SETS], unsigned own, unsigned blocked)
{
    for (int start = 0; start <= REACH; start++) {
        if ((own >> start & FOUR_IN_A_ROW) == FOUR_IN_A_ROW)
            return PATTERN_FIVE;
    }
    int ways[N_PATTERNS] = {0};
    for (unsigned cells = (N_SETS - 1) & ~(own | blocked); cells; cells &= cells - 1)
        ways[by_own[own | (cells & -cells)]]++;
    int to_open_three = ways[PATTERN_OPEN_THREE] + ways[PATTERN_WIDE_THREE];
    if (ways[PATTERN_FIVE])
        return ways[PATTERN_FIVE] > 1 ? PATTERN_OPEN_FOUR : PATTERN_FOUR;
    if (ways[PATTERN_OPEN_FOUR])
        return ways[PATTERN_OPEN_FOUR] > 1 ? PATTERN_WIDE_THREE : PATTERN_OPEN_THREE;
    if (ways[PATTERN_FOUR])
        return PATTERN_THREE;
    if (to_open_three)
        return PATTERN_OPEN_TWO + (to_open_three > 2) + (to_open_three > 3);
    if (ways[PATTERN_THREE])
        return PATTERN_TWO;
    if (ways[PATTERN_OPEN_TWO] || ways[PATTERN_WIDE_TWO] || ways[PATTERN_WIDEST_TWO])
        return PATTERN_OPEN_ONE;
    return ways[PATTERN_TWO] ? PATTERN_ONE : PATTERN_DEAD;
}

/* Bits 0, 2, 4 and so on, side by side. */
static unsigned even_bits(unsigned bits)
{
    bits &= 0x5555;
    bits = (bits | bits >> 1) & 0x3333;
    bits = (bits | bits >> 2) & 0x0f0f;
    return (bits | bits >> 4) & 0xff;
}

static void fill_patterns(PatternTables *tables)
{
    PatternsBySets known = {0};
    for (unsigned blocked = 0; blocked < N_SETS; blocked++) {
        for (unsigned own = N_SETS; own-- > 0;) {
            if (!(own & blocked))
                known[blocked][own] = classify(known[blocked], own, blocked);
        }
    }
    for (unsigned neighbours = 0; neighbours <= G_MAXUINT16; neighbours++) {
        unsigned first = even_bits(neighbours);
        unsigned second = even_bits(neighbours >> 1);
        tables->patterns[neighbours] =
            known[second][first & ~second] | known[first][second & ~first] << 4;
    }
}

static Threat threat_of(const int counts[N_PATTERNS])
{
    int open_threes = counts[PATTERN_OPEN_THREE] + counts[PATTERN_WIDE_THREE];
    if (counts[PATTERN_FIVE])
        return THREAT_FIVE;
    if (counts[PATTERN_OPEN_FOUR] || counts[PATTERN_FOUR] > 1)
        return THREAT_OPEN_FOUR;
    if (counts[PATTERN_FOUR])
        return open_threes ? THREAT_FOUR_THREE : THREAT_FOUR;
    if (open_threes)
        return open_threes > 1 ? THREAT_TWO_THREES : THREAT_THREE;
    return 0;
}

static ShapeFacts facts_of(const int counts[N_PATTERNS], int kind, const GomokuWeights *weights)
{
    ShapeFacts facts = {.kind = (guint16)kind, .threat = threat_of(counts)};
    facts.counter = 8 * __builtin_ctz(facts.threat | 0x80);
    for (int use = 0; use < N_WEIGHT_USES; use++)
        facts.weights[use] = GINT16_FROM_LE(weights->by_kind[kind][use]);
    return facts;
}

/* Of the shapes of a kind, the lowest number comes first and has its patterns in falling order. */
static void fill_shapes(PatternTables *tables, const GomokuWeights *weights)
{
    int n_kinds = 0;
    for (size_t shape = 0; shape < G_N_ELEMENTS(tables->shapes); shape++) {
        int counts[16] = {0};
        Shape lower = shape;
        gboolean is_possible = TRUE;
        for (int direction = 0; direction < N_DIRECTIONS; direction++) {
            Pattern pattern = shape_pattern(shape, direction);
            counts[pattern]++;
            is_possible &= pattern < N_PATTERNS;
            if (direction > 0 && pattern > shape_pattern(shape, direction - 1))
                lower = shape_with(shape_with(shape, direction - 1, pattern), direction,
                                   shape_pattern(shape, direction - 1));
        }
        if (is_possible)
            tables->shapes[shape] =
                lower < shape ? tables->shapes[lower] : facts_of(counts, n_kinds++, weights);
    }
    g_assert(n_kinds == N_SHAPE_KINDS);
}

void pattern_tables_fill(PatternTables *tables, const GomokuWeights *weights)
{
    fill_patterns(tables);
    fill_shapes(tables, weights);
}
