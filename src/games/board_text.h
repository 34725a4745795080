/* Any board as lines of ASCII, drawn from its neutral view. */
#pragma once

#include "games/board.h"

typedef struct {
    char text[2048];
} BoardText;

/* Every line starts with the prefix (at most 8 bytes) and ends with LF. */
BoardText board_text(const Board *board, const char *prefix);
