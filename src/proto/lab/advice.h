/* Advice for a student whose program sent a message that was not the one expected. All of it is
 * printable ASCII, and has no full stop at its end. */
#pragma once

#include "proto/lab/script.h"

#define ADVICE_TAKEN_CELL                                                                          \
    "that cell is taken. In your program, mark both players' moves on the board, refuse a click "  \
    "on a marked cell, and clear the board for each match. If it does all that, check that both "  \
    "sides number the cells alike"

#define ADVICE_LINE_END                                                                            \
    "your name ended with a newline (\\n), so the host waits for a newline after every message, "  \
    "and this one has none. Take the newline off the name with name.strip(), or else add \"\\n\" " \
    "to every message"

#define ADVICE_MIXED_LINE                                                                          \
    "it took a line of three filled cells for a win, though they hold both X and O. Either it "    \
    "gives both players the same mark because it expects the host to have a fixed name, such as "  \
    "player2 (use the name that the host sends), or its test for a win does not compare the marks"
#define ADVICE_HOST_NAME "--host-name with the name that your program expects"

typedef struct {
    const char *change;  /* What is wrong, and what to change in the program. */
    const char *setting; /* What would suit the host to the program, after "use"; or NULL. */
} Advice;

typedef enum {
    READER_OWN_HOST, /* Runs the host, and so can change its settings. */
    READER_GUEST,    /* Plays on a server that someone else runs. */
} AdviceReader;

char *advice_text(Advice advice, AdviceReader reader);

Advice advice_on_message(const Script *script, const char *bytes, size_t length);

/* The same as text, for READER_OWN_HOST. */
char *advice_for_message(const Script *script, const char *bytes, size_t length);

/* Whether one of the last two moves was the first to fill a line, with both marks. A program that
 * cannot tell the marks apart ends the match there. */
gboolean advice_has_mixed_line(const Board *board);
