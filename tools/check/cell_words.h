/* Cells that are not spelled in digits alone: "B2", "e", "five", "nw", "top left". */
#pragma once

#include "games/game.h"

#include <glib.h>

/* MOVE_NONE if the text names no cell. */
Move cell_of_words(const char *text);

/* Another cell, spelled as the example is. NULL where only playing it can show that. */
char *cell_spelled_like(const char *example, Move cell);

/* "top left", "centre". */
const char *cell_description(Move cell);
