/* Draws in whatever colours and characters the terminal has, and records which areas can be
 * clicked. */
#pragma once

#include "games/game.h"

#include <glib.h>

typedef struct {
    int top, left, height, width;
} Rect;

typedef enum {
    FG_TEXT,
    FG_FAINT,
    FG_FIRST,
    FG_SECOND,
    FG_ACCENT,
    FG_GOOD,
    FG_WARNING,
    N_FOREGROUNDS,
} Foreground;

typedef enum {
    BG_PAGE,
    BG_BAR,
    BG_FOCUS,
    BG_OPEN, /* A block where the next move may go. */
    BG_LAST,
    BG_WINNING,
    BG_FIRST, /* A block that this seat has won. */
    BG_SECOND,
    N_BACKGROUNDS,
} Background;

typedef struct {
    Foreground fg;
    Background bg;
    gboolean is_bold;
} Style;

typedef enum {
    CLICK_NOTHING,
    CLICK_KEY,  /* The same as pressing this key. */
    CLICK_CELL, /* Of the board's view. */
    CLICK_ITEM, /* A choice or a field. */
} ClickKind;

typedef struct {
    Rect rect;
    ClickKind kind;
    int value;
} ClickArea;

typedef enum {
    PALETTE_NONE,
    PALETTE_BASIC,
    PALETTE_RICH,
} Palette;

typedef struct {
    Palette palette;
    gboolean has_unicode;
    GArray *click_areas;
} Canvas;

/* After ncurses has started. */
void canvas_init(Canvas *canvas);
void canvas_clear(Canvas *canvas);

/* Blanks the picture, and returns its whole area. */
Rect canvas_begin(Canvas *canvas);

/* Whichever of the two this terminal can show. */
const char *canvas_glyph(const Canvas *canvas, const char *unicode, const char *ascii);

void canvas_fill(const Canvas *canvas, Rect rect, Background bg);

/* One line, cut off at the screen's edge. Returns the column after it. */
int canvas_text(const Canvas *canvas, int row, int column, Style style, const char *text);

/* One line at the top of the rectangle, cut to its width. */
void canvas_clipped(const Canvas *canvas, Rect rect, Style style, const char *text);
void canvas_centred(const Canvas *canvas, Rect rect, Style style, const char *text);

/* Wrapped ASCII, as much as fits. Returns how many rows that took. */
int canvas_paragraph(const Canvas *canvas, Rect rect, Style style, const char *text,
                     gboolean is_centred);

void canvas_frame(const Canvas *canvas, Rect rect, Style style);

/* "[ label ]", which a click turns into the key. Returns the column after it. */
int canvas_button(Canvas *canvas, int row, int column, const char *label, int key,
                  gboolean has_focus);

void canvas_on_click(Canvas *canvas, Rect rect, ClickKind kind, int value);
ClickArea canvas_click_at(const Canvas *canvas, int row, int column);

/* The lines of ASCII text when it is wrapped at spaces. */
GStrv wrap_text(const char *text, int width);
int wrapped_height(const char *text_or_null, int width);

static inline Foreground seat_colour(Seat seat)
{
    return seat == SEAT_FIRST ? FG_FIRST : FG_SECOND;
}

static inline Rect rect_row(Rect rect, int row)
{
    return (Rect){rect.top + row, rect.left, 1, rect.width};
}

static inline Rect rect_centre(Rect outer, int height, int width)
{
    return (Rect){outer.top + (outer.height - height) / 2, outer.left + (outer.width - width) / 2,
                  height, width};
}

/* Cuts rows off one end of the rectangle, and returns them. */
static inline Rect rect_cut_top(Rect *rect, int height)
{
    height = CLAMP(height, 0, rect->height);
    rect->top += height;
    rect->height -= height;
    return (Rect){rect->top - height, rect->left, height, rect->width};
}

static inline Rect rect_cut_bottom(Rect *rect, int height)
{
    height = CLAMP(height, 0, rect->height);
    rect->height -= height;
    return (Rect){rect->top + rect->height, rect->left, height, rect->width};
}
