/* Builds one line of the full level on the stack. Several are made for every move, and printf
 * would cost more than the rules do. */
#pragma once

#include "base/limits.h"

#include <glib.h>

typedef struct {
    size_t length;
    char bytes[LIMIT_LINE_BYTES + 1];
} LineWriter;

void line_begin(LineWriter *line, const char *word);
void line_put(LineWriter *line, const char *key, const char *value);
void line_put_number(LineWriter *line, const char *key, guint64 value);

/* Adds to the latest value. What does not fit is cut off. */
void line_append(LineWriter *line, const char *text);

/* Adds the LF. */
void line_end(LineWriter *line);
