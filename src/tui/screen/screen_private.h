/* What the files of the full-screen backend share. */
#pragma once

#include "tui/screen/canvas.h"
#include "tui/screen/stderr_capture.h"
#include "tui/screen/suspend.h"
#include "tui/ui.h"

#define ESCAPE_KEY 27
#define QUIT_BUTTON_KEY (-2) /* No keyboard sends it, so it quits even where q is a letter. */
#define TYPED_MOVE_SIZE 8

typedef struct {
    Ui ui;
    Canvas canvas;
    void *terminal; /* The SCREEN of ncurses. */
    StderrCapture *stderr_capture;
    SuspendHandler *suspend_handler;
    gboolean is_tracing;
    guint resize_source;
    guint tick_source;

    Question question;          /* Being asked now. */
    char *question_key;         /* Shows whether a question is new or is being repeated. */
    int focus;                  /* The choice, field or button that Enter takes. */
    gboolean is_field_selected; /* The next character replaces the field's text. */
    char *input_error;          /* About the latest key, or NULL. It hides the note. */
    gboolean is_resigning;
    gboolean is_too_small;

    int cursor; /* A cell of the board, or NO_CELL. */
    char typed[TYPED_MOVE_SIZE];
    int moves_back; /* How far the user has stepped back from the end of the match. */
} Screen;

/* screen_keys.c. Both return ANSWER_NONE while the question stays open. */
Answer screen_press(Screen *screen, int key);
Answer screen_click(Screen *screen, ClickArea click);

/* Whether the arrows up and down step through the match. */
gboolean screen_can_look_back(const Screen *screen);

/* screen_draw.c */
void screen_draw(Screen *screen);

/* The input error, or else the UiState's note; NULL if there is neither. */
const char *screen_notice(const Screen *screen, Style *style);

/* The buttons of a question that takes yes or no, centred in one row. */
void screen_draw_yes_no(Screen *screen, Rect row);

/* That question in a frame, and the height that it needs. */
void screen_draw_dialog(Screen *screen, Rect rect);
int screen_dialog_height(const Screen *screen, int width);

/* draw_match.c and draw_page.c draw between the title bar and the key hints. A minimum size has
 * only a height and a width. */
Rect draw_match_min_size(const Screen *screen);
void draw_match(Screen *screen, Rect area);
Rect draw_page_min_size(const Screen *screen, int width);
void draw_page(Screen *screen, Rect area);
