/* The lines that pass between the coordinator and a worker. They are printable ASCII, so that a
 * terminal on the way changes nothing but their ends. Single spaces part the words. A text is `=`
 * and its bytes, escaped as in a URI, or `-` for none.
 *
 * The coordinator sends nothing until it has read the greeting. Then:
 *
 *     argument TEXT                one for each word of its own command line
 *     start DIRECTORY              its working directory
 *     play JOB ID NUMBER ROUND NAME SEED NAME SEED MOVE...
 *
 * It closes the worker's input to end it. A worker sends:
 *
 *     noughts-arena-worker VERSION HOST
 *     ready | failed TEXT          whether its bots have started
 *     alive                        several times within --worker-timeout
 *     moved JOB MOVE NOTES
 *     ended JOB REASON WINNER LATE LATE DETAIL STDERR-TAIL
 *     output | note NAME ID TEXT   a piece of a bot's log
 *
 * JOB is below --jobs, and NOTES is what the move added to the match's notes. */
#pragma once

#include <glib.h>

#define WORKER_FLAG "--worker"
#define WORKER_GREETING "noughts-arena-worker"
/* The number after the release counts the changes to these lines. */
#define WORKER_VERSION PACKAGE_VERSION "/1"

/* Each appends a space and a word. A length of -1 means a C string, which may be NULL. */
void words_put_number(GString *line, guint64 number);
void words_put_text(GString *line, const char *bytes, gssize length);

/* Reads a line in place. After a mistake every call gives a harmless value, so a reader checks only
 * words_end(). */
typedef struct {
    char *rest; /* NULL after the last word. */
    gboolean is_malformed;
} Words;

const char *words_next(Words *words);
guint64 words_number(Words *words, guint64 max);
/* It ends in a NUL and lasts as long as the line. NULL for none. `length` may be NULL. */
char *words_text(Words *words, size_t *length);
/* Whether every word was well formed, and none is left. */
gboolean words_end(const Words *words);

/* Ends the line that starts at the offset with a NUL, and moves the offset past it. NULL if the
 * line is not whole yet. */
char *lines_next(GString *buffer, size_t *offset);
