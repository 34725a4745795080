/* What the network is told about a small board. Whose marks stand where matters only through what
 * the free cells can still do, so the features describe those. Changing them needs new weights. */
#pragma once

#include "ai/ultimate/position.h"

#define N_CELL_KINDS 4  /* To one player: useless, in an open line, makes a threat, wins. */
#define N_BOARD_KINDS 6 /* To one player: from cannot be won to has two winning cells. */
#define MAX_ACTIVE_FEATURES (NINE + 2)

/* The first number of each group. */
enum {
    FEATURE_CELL = 0,
    FEATURE_BOARD = FEATURE_CELL + NINE * N_CELL_KINDS * N_CELL_KINDS,
    FEATURE_FREE_CELLS = FEATURE_BOARD + N_BOARD_KINDS * N_BOARD_KINDS,
    FEATURE_WON = FEATURE_FREE_CELLS + NINE,
    FEATURE_LOST,
    FEATURE_TIED,
    N_FEATURES,
};

/* The network's inputs. Each board has its features, and the forced board has them once more. */
enum {
    INPUT_BOARDS = 0,
    INPUT_FORCED = INPUT_BOARDS + NINE * N_FEATURES,
    INPUT_ANY_BOARD = INPUT_FORCED + NINE * N_FEATURES,
    INPUT_BIAS,
    N_INPUTS,
};

/* Of a board that has no free cell. */
static inline int closed_board_feature(unsigned mine, unsigned theirs)
{
    return !theirs ? FEATURE_WON : !mine ? FEATURE_LOST : FEATURE_TIED;
}

/* Returns how many there are. */
int ultimate_features(unsigned mine, unsigned theirs, uint8_t features[MAX_ACTIVE_FEATURES]);
