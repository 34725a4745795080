/* Writes one line of the full level, of any length. Several are made for every move, so a line
 * stays on the stack while it fits, and printf, which costs more than the rules do, is not used. */
#pragma once

#include "model/seek.h"

#include <glib.h>

/* Declare it with g_auto, call line_begin() at once, and do not copy it. */
typedef struct {
    char *bytes; /* Not terminated. */
    size_t length;
    size_t capacity;
    char short_line[512];
} LineWriter;

void line_begin(LineWriter *line, const char *word);
void line_put_argument(LineWriter *line, const char *argument);
void line_put_number_argument(LineWriter *line, guint64 value);
void line_put(LineWriter *line, const char *key, const char *value);
void line_put_number(LineWriter *line, const char *key, guint64 value);

/* The fields that `challenge` shares with the `play` that caused it. */
void line_put_seat_and_clock(LineWriter *line, const Seek *seek);

/* Adds to the latest value. */
void line_append(LineWriter *line, const char *text);

/* Adds the LF. */
void line_end(LineWriter *line);

void line_writer_clear(LineWriter *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineWriter, line_writer_clear)
