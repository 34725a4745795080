/* Lines from a descriptor, without ever waiting for one. */
#pragma once

#include "base/limits.h"

#include <glib.h>

/* Starts as all zero but for the descriptor. */
typedef struct {
    int fd;
    char bytes[LIMIT_LINE_BYTES];
    size_t length;
    gboolean is_skipping; /* The rest of a line that did not fit. */
    gboolean has_ended;
} LineReader;

/* The next whole line, without the spaces around it, or NULL if there is none yet. */
char *line_reader_peek(LineReader *reader);
char *line_reader_take(LineReader *reader);

/* Whether no line will ever come. */
gboolean line_reader_at_eof(const LineReader *reader);
