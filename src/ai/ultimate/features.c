#include "ai/ultimate/features.h"

/* What one player can still do in a small board. Each set of free cells holds the next. */
typedef struct {
    unsigned useful, threatening, winning;
    int kind;
} Prospects;

static Prospects prospects_of(unsigned mine, unsigned theirs)
{
    static const uint16_t lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    unsigned empty = ALL_NINE ^ (mine | theirs);
    unsigned useful = 0, threatening = 0, winning = ultimate_completing[mine] & empty;
    int n_begun = 0;
    for (int i = 0; i < 8; i++) {
        unsigned open = lines[i] & theirs ? 0 : lines[i];
        unsigned begun = open & mine ? open : 0;
        useful |= open;
        threatening |= begun;
        n_begun += begun != 0;
    }
    int kind = (useful != 0) + (n_begun > 0) + (n_begun > 1);
    if (winning)
        kind = winning & (winning - 1) ? 5 : 4;
    return (Prospects){useful, threatening, winning, kind};
}

static int cell_kind(const Prospects *prospects, int cell)
{
    return (prospects->useful >> cell & 1) + (prospects->threatening >> cell & 1) +
           (prospects->winning >> cell & 1);
}

int ultimate_features(unsigned mine, unsigned theirs, uint8_t features[MAX_ACTIVE_FEATURES])
{
    unsigned empty = ALL_NINE ^ (mine | theirs);
    if (!empty) {
        features[0] = closed_board_feature(mine, theirs);
        return 1;
    }
    Prospects me = prospects_of(mine, theirs), them = prospects_of(theirs, mine);
    int n_free = 0;
    for (; empty; empty &= empty - 1) {
        int cell = __builtin_ctz(empty);
        int kinds = cell_kind(&me, cell) * N_CELL_KINDS + cell_kind(&them, cell);
        features[n_free++] = FEATURE_CELL + cell * N_CELL_KINDS * N_CELL_KINDS + kinds;
    }
    features[n_free] = FEATURE_BOARD + me.kind * N_BOARD_KINDS + them.kind;
    features[n_free + 1] = FEATURE_FREE_CELLS + n_free - 1;
    return n_free + 2;
}
