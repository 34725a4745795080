/* What the files of the full-screen front end share. */
#pragma once

#include "tui/front.h"
#include "tui/screen/canvas.h"
#include "tui/screen/held_errors.h"
#include "tui/screen/suspend.h"

#define ESCAPE_KEY 27
#define QUIT_BUTTON_KEY (-2) /* No keyboard sends it, so it quits even where q is a letter. */
#define TYPED_MOVE_SIZE 8

typedef struct {
    Front front;
    Canvas canvas;
    void *terminal; /* The SCREEN of ncurses. */
    HeldErrors *held_errors;
    Suspender *suspender;
    gboolean is_tracing;
    guint resize_source;
    guint tick_source;

    Question question; /* Being asked now. */
    char *topic;       /* Tells a question that is asked again from a new one. */
    int focus;         /* The choice, field or button that Enter takes. */
    gboolean replaces; /* The next character replaces the field's text. */
    char *complaint;   /* About the latest key, or NULL. It hides the scene's note. */
    gboolean is_resigning;
    gboolean is_too_small;

    int cursor; /* A cell of the board, or GRID_NO_CELL. */
    char typed[TYPED_MOVE_SIZE];
    int moves_back; /* How far the user has stepped back from the end of the match. */
} Screen;

/* screen_keys.c. Both return ANSWER_NONE while the question stays open. */
Answer screen_press(Screen *screen, int key);
Answer screen_click(Screen *screen, Spot spot);

/* Whether the arrows up and down step through the match. */
gboolean screen_can_look_back(const Screen *screen);

/* screen_draw.c */
void screen_draw(Screen *screen);

/* The complaint, or else the scene's note; NULL if there is neither. */
const char *screen_remark(const Screen *screen, Style *style);

/* The buttons of a question that takes yes or no, centred in one row. */
void screen_draw_yes_no(Screen *screen, Rect row);

/* That question in a frame, and the height that it needs. */
void screen_draw_dialog(Screen *screen, Rect rect);
int screen_dialog_height(const Screen *screen, int width);

/* draw_match.c and draw_page.c: what lies between the title bar and the key hints. The least area
 * has only a height and a width. */
Rect draw_match_least(const Screen *screen);
void draw_match(Screen *screen, Rect area);
Rect draw_page_least(const Screen *screen, int width);
void draw_page(Screen *screen, Rect area);
