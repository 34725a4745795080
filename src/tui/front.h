/* The user, as the activities see them: things to show, and questions to ask. An activity reads as
 * straight-line code, because the main loop runs inside each question. */
#pragma once

#include "base/stop_signals.h"
#include "tui/scene.h"

#define FIELD_SIZE 256

typedef struct Front Front;

typedef struct {
    const char *label;
    char text[FIELD_SIZE]; /* Prefilled by the asker; then the answer, which passed the check. */
    gboolean (*check)(const char *text, GError **error);
} Field;

typedef struct {
    const char *label;
    const char *detail; /* Or NULL. */
} Choice;

typedef enum {
    ASK_NOTHING, /* Waits. The text, if any, says for what. */
    ASK_MOVE,
    ASK_YES_NO,
    ASK_FIELDS,
    ASK_CHOICE,
    ASK_BROWSE,  /* Lets the user step through the match on show. */
    ASK_ANY_KEY, /* Keeps the screen up until it has been read. */
} QuestionKind;

typedef struct {
    QuestionKind kind;
    const char *text;
    Field *fields;
    const Choice *choices;
    int count; /* Of the fields or the choices. */
    gboolean may_resign;
    gboolean may_go_back;
    gboolean ends_with_input; /* A wait that is in vain once a pipe has no more answers. */
    gboolean is_last;         /* No question follows this wait, so a pipe can only say quit. */
} Question;

typedef enum {
    ANSWER_NONE, /* front_wake() cut the question short. */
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
    NEWS_PAGE,
    NEWS_NOTE,
    NEWS_START,
    NEWS_MOVE,
    NEWS_OVER,
} News;

typedef struct {
    /* The scene has changed in this way. */
    void (*tell)(Front *front, News news);
    Answer (*ask)(Front *front, const Question *question);
    /* Gives the terminal back. */
    void (*close)(Front *front);
} FrontClass;

/* Opens the struct of each front end. */
struct Front {
    const FrontClass *class;
    Scene scene;
    gboolean is_full_screen;
    gboolean is_interactive; /* A person is at both ends of it. */
    gboolean is_woken;
    gboolean is_stopping; /* From now on every answer is ANSWER_QUIT. */
    StopSignals stop_signals;
    guint input_source; /* While a question wants input; else 0. */
    GString *parting_output;
    char *failure;
};

/* The full screen, unless it is unwanted or the terminal cannot do it. */
Front *front_open(gboolean wants_plain, gboolean wants_words, gboolean is_tracing);

/* Restores the terminal, prints what must outlast it, and returns the exit status. */
int front_close(Front *front, const char *program_name);

void front_show_page(Front *front, const char *title, const char *body_or_null);
void front_show_match(Front *front, News news, const Match *match, Seat seat);
void front_set_place(Front *front, const char *format, ...) G_GNUC_PRINTF(2, 3);
void front_say(Front *front, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The clause is something like an error's message. */
void front_warn(Front *front, const char *clause);

/* The program will end with this on standard error, and status 1. */
void front_fail(Front *front, const char *message);

Answer front_ask(Front *front, const Question *question);

/* For main-loop callbacks: the activity should look at its state again. */
void front_wake(Front *front);

/* These are not cut short. Quitting gives FALSE, or ANSWER_QUIT. */
Answer front_insist(Front *front, const Question *question);
gboolean front_confirm(Front *front, const char *text);
gboolean front_fill(Front *front, Field *fields, int count);
Answer front_choose(Front *front, const Choice *choices, int count, gboolean may_go_back);

/* The statistics of the series on show will be left on standard output. */
void front_keep_statistics(Front *front);

/* Shows the statistics of the series, if there was one, and leaves them on standard output. */
void front_conclude(Front *front);

/* For front ends: sleeps until something happens, which input does if it is wanted. Returns
 * FALSE once the question should end. */
gboolean front_sleep(Front *front, gboolean wants_input);
