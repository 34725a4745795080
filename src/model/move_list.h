/* Lists of moves as people write them, or as a spreadsheet saves them: "h8 i9", "4,4,5", "445". */
#pragma once

#include "games/board.h"

#include <glib.h>

/* Plays the moves. It stops at the first that is not legal, which the error names. */
gboolean move_list_play(Board *board, const char *list, GError **error);
