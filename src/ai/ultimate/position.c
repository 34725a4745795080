#include "ai/ultimate/position.h"

#define LAST_PLACE(set, line) (__builtin_popcount((set) & (line)) == 2 ? (line) & ~(set) : 0)
#define COMPLETING(set) OVER_LINES(LAST_PLACE, set)
const uint16_t ultimate_completing[] = {EACH_SET(COMPLETING)};

#define ROW(set) (((set)&1) + ((set) >> 1 & 1) * 3 + ((set) >> 2 & 1) * 9)
#define TERNARY(set) (ROW(set) + ROW((set) >> 3) * 27 + ROW((set) >> 6) * 729)
const uint16_t ultimate_ternary[] = {EACH_SET(TERNARY)};
