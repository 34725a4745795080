#include "tui/screen/pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGIT_WIDTH 3
#define DIGIT_HEIGHT 5

typedef gboolean (*PixelFunc)(int shape, int size, int x, int y);

/* Square pixels, two to a character: `size` wide and high, from the rectangle's top left. */
static void draw_pixels(const Canvas *canvas, Rect rect, Style style, PixelFunc is_lit, int shape,
                        int size)
{
    static const char *const halves[] = {"", "▀", "▄", "█"};
    /* The rectangle's spare pixels are shared between the top and the bottom. */
    int offset = MAX(2 * rect.height - size, 0) / 2;
    for (int row = 0; row < rect.height; row++) {
        for (int x = 0; x < size; x++) {
            int lit = 0;
            for (int half = 0; half < 2; half++) {
                int y = 2 * row + half - offset;
                if (y >= 0 && y < size && is_lit(shape, size, x, y))
                    lit |= 1 << half;
            }
            if (lit)
                canvas_text(canvas, rect.top + row, rect.left + x, style, halves[lit]);
        }
    }
}

static gboolean mark_is_lit(int mark, int size, int x, int y)
{
    int stroke = size < 8 ? 1 : 2 + size / 16;
    if (mark == SEAT_FIRST)
        return abs(x - y) < stroke || abs(x + y - (size - 1)) < stroke;
    double radius = size / 2.0;
    double distance = hypot(x + 0.5 - radius, y + 0.5 - radius);
    return distance <= radius && distance > radius - stroke * 0.9 - 0.1;
}

/* Without half blocks, strokes read better than pixels. */
static void draw_ascii_mark(const Canvas *canvas, Rect rect, Style style, Seat mark)
{
    static const char *const two[2][2] = {{"\\/", "/\\"}, {"/\"\"\\", "\\__/"}};
    static const char *const three[2][3] = {{"\\ /", "X", "/ \\"}, {".--.", "|  |", "'--'"}};
    static const char *const five[2][5] = {
        {"XX    XX", "XX  XX", "XXXX", "XX  XX", "XX    XX"},
        {"OOOO", "OO    OO", "OO    OO", "OO    OO", "OOOO"},
    };
    int rows = rect.height >= 5 ? 5 : MIN(rect.height, 3);
    const char *const *lines = rows == 5 ? five[mark] : rows == 3 ? three[mark] : two[mark];
    Rect middle = rect_centre(rect, rows, rect.width);
    for (int row = 0; row < rows; row++)
        canvas_centred(canvas, rect_row(middle, row), style, lines[row]);
}

void picture_mark(const Canvas *canvas, Rect rect, Style style, Seat mark)
{
    if (rect.height == 1) {
        canvas_centred(canvas, rect, style, seat_mark(mark));
    } else if (!canvas->has_unicode) {
        draw_ascii_mark(canvas, rect, style, mark);
    } else {
        int size = 2 * rect.height - (rect.height >= 4 ? 2 : 0);
        draw_pixels(canvas, rect_centre(rect, rect.height, size), style, mark_is_lit, mark, size);
    }
}

static gboolean digit_is_lit(int digit, int size, int x, int y)
{
    /* One octal digit a row. */
    static const unsigned font[] = {075557, 026227, 071747, 071717, 055711,
                                    074717, 074757, 071111, 075757, 075717};
    int bit = (DIGIT_HEIGHT - 1 - y) * DIGIT_WIDTH + (DIGIT_WIDTH - 1 - x);
    return x < DIGIT_WIDTH && (font[digit] >> bit & 1);
}

void picture_number(const Canvas *canvas, Rect rect, Style style, int number)
{
    g_autofree char *digits = g_strdup_printf("%d", number);
    Rect place = rect_centre(rect, BIG_NUMBER_ROWS, (int)strlen(digits) * (DIGIT_WIDTH + 1) - 1);
    for (const char *c = digits; *c; c++) {
        if (g_ascii_isdigit(*c))
            draw_pixels(canvas, place, style, digit_is_lit, *c - '0', DIGIT_HEIGHT);
        else
            canvas_text(canvas, place.top + 1, place.left, style, "▀▀▀");
        place.left += DIGIT_WIDTH + 1;
    }
}
