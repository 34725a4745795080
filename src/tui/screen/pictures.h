/* Marks and numbers, drawn large. */
#pragma once

#include "tui/screen/canvas.h"

#define BIG_NUMBER_ROWS 3

/* As large as fits in the middle of the rectangle, down to a letter. */
void picture_mark(const Canvas *canvas, Rect rect, Style style, Seat mark);

/* Centred in BIG_NUMBER_ROWS rows. It needs Unicode. */
void picture_number(const Canvas *canvas, Rect rect, Style style, int number);
