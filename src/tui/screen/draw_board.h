/* Any game's board, from its neutral view alone, as large as there is room for. */
#pragma once

#include "games/board.h"
#include "tui/screen/canvas.h"

/* The height and width of the smallest drawing. */
Rect draw_board_min_size(const Board *board);

/* The cursor is a cell, or NO_CELL. Each cell becomes a ClickArea. */
void draw_board(Canvas *canvas, Rect area, const Board *board, int cursor);
