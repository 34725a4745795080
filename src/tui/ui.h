/* The user interface that activities call: things to show and questions to ask. screen/ and plain/
 * implement it. An activity reads as straight-line code, because the main loop runs inside each
 * question. */
#pragma once

#include "ai/search_pool.h"
#include "base/stop_signals.h"
#include "tui/ui_state.h"

#define FIELD_SIZE 256

typedef struct Ui Ui;

typedef struct {
    const char *label;
    char text[FIELD_SIZE]; /* Prefilled by the asker; then the answer, which passed the check. */
    gboolean (*check)(const char *text, GError **error);
} FormField;

typedef struct {
    const char *label;
    const char *detail; /* Or NULL. */
} MenuChoice;

typedef enum {
    ASK_NOTHING, /* Waits. The text, if any, says for what. */
    ASK_MOVE,
    ASK_YES_NO,
    ASK_FIELDS,
    ASK_CHOICE,
    ASK_BROWSE,  /* Lets the user step through the match being shown. */
    ASK_ANY_KEY, /* Full screen only: keeps it up until it has been read. */
} QuestionKind;

typedef struct {
    QuestionKind kind;
    const char *text;
    FormField *fields;
    const MenuChoice *choices;
    int count; /* Of the fields or the choices. */
    gboolean may_resign;
    gboolean may_go_back;
    gboolean ends_with_input; /* End the wait when piped input runs out. */
    gboolean is_last;         /* No question follows this wait, so a pipe can only say quit. */
} Question;

typedef enum {
    ANSWER_NONE, /* ui_wake() cut the question short. */
    ANSWER_QUIT, /* Also the end of input, and a signal to stop. */
    ANSWER_GIVEN,
    ANSWER_YES,
    ANSWER_NO, /* Also going back. */
    ANSWER_RESIGN,
} AnswerKind;

typedef struct {
    AnswerKind kind;
    int value; /* With ANSWER_GIVEN: the legal move, or the index of the choice. */
} Answer;

typedef enum {
    CHANGE_PAGE,
    CHANGE_NOTE,
    CHANGE_START,
    CHANGE_MOVE,
    CHANGE_REWIND,
    CHANGE_OVER,
} UiChange;

typedef struct {
    /* Shows a change that has been made to the UiState. */
    void (*update)(Ui *ui, UiChange change);
    Answer (*ask)(Ui *ui, const Question *question);
    /* Gives the terminal back. */
    void (*close)(Ui *ui);
} UiBackend;

/* Must be the first member of each backend's struct. */
struct Ui {
    const UiBackend *backend;
    UiState state;
    gboolean is_full_screen;
    gboolean is_interactive; /* Standard input and output are both terminals. */
    gboolean is_woken;
    gboolean is_stopping; /* From now on every answer is ANSWER_QUIT. */
    StopSignals stop_signals;
    guint input_source;  /* While a question wants input; else 0. */
    SearchPool *reviews; /* NULL until one is made in the background. */
    GString *exit_output;
    char *failure;
};

/* Call it once, on the result of screen_open() or plain_open(). */
void ui_init(Ui *ui, gboolean is_interactive);

/* Restores the terminal, prints what must outlast it, and returns the exit status. */
int ui_close(Ui *ui, const char *program_name);

void ui_show_page(Ui *ui, const char *title, const char *body_or_null);
void ui_show_match(Ui *ui, UiChange change, const Match *match, Seat seat);
/* Reviews the match being shown, until another is shown or the review is dropped. */
void ui_start_review(Ui *ui);
void ui_drop_review(Ui *ui);
void ui_set_location(Ui *ui, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ui_say(Ui *ui, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Shows a clause, such as an error's message, as a sentence. */
void ui_warn(Ui *ui, const char *clause);

/* The program will end with this on standard error, and status 1. */
void ui_fail(Ui *ui, const char *message);

Answer ui_ask(Ui *ui, const Question *question);

/* For main-loop callbacks. Ends the open question with ANSWER_NONE, so the activity can react. */
void ui_wake(Ui *ui);

/* ui_wake() does not end these. Quitting gives FALSE, or ANSWER_QUIT. */
Answer ui_ask_until_answered(Ui *ui, const Question *question);
gboolean ui_confirm(Ui *ui, const char *text);
Answer ui_choose(Ui *ui, const MenuChoice *choices, int count, gboolean may_go_back);

/* Saves the statistics of the current series, to be printed on exit. */
void ui_save_statistics(Ui *ui);

/* Shows the statistics of the series, if there was one, and leaves them on standard output. */
void ui_show_statistics(Ui *ui);

/* Shows a last page, and leaves its text on standard output. */
void ui_show_result(Ui *ui, const char *title, const char *text);

/* For backends. Sleeps until an event arrives, or input if `wants_input` is set. Returns FALSE once
 * the question should end. */
gboolean ui_sleep(Ui *ui, gboolean wants_input);
