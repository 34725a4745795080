/* A position in sentences, since a drawing is a jumble to a screen reader. */
#pragma once

#include "games/board.h"

/* Some lines, the last without its line end. */
char *board_words(const Board *board);
