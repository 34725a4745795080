/* One line of the full level: a word, its arguments, then key=value fields. Both ends read with
 * this. */
#pragma once

#include <glib.h>

#define LINE_MAX_ITEMS 16

typedef struct {
    const char *key;
    const char *value;
} LineField;

/* Points into the text that it was read from. */
typedef struct {
    const char *word; /* In lower case; empty for a blank line. */
    int n_arguments;
    const char *arguments[LINE_MAX_ITEMS];
    int n_fields;
    LineField fields[LINE_MAX_ITEMS];
} Line;

/* Cuts the text, which has no line end, in place. `text=` runs to the end. Returns FALSE if there
 * were more items than fit; the first ones are kept. */
gboolean line_parse(char *text, Line *line);

/* NULL if it is absent. Keys ignore case. */
const char *line_field(const Line *line, const char *key);

/* FALSE if it is absent or no whole number. */
gboolean line_number(const Line *line, const char *key, guint64 *number);

/* The bytes with the values of token= and resume= hidden. */
GString *line_without_tokens(const char *bytes, size_t length);

/* The same with lab codes hidden too: escaped, as --trace shows it; and quoted, for a log or a
 * match's detail. Either kind of secret may go to the wrong port, so whatever either level repeats
 * of a peer's bytes passes through one of these. */
char *line_for_trace(const char *bytes, size_t length);
char *line_quote(const char *bytes, size_t length);
