/* Helpers for untrusted text: reading numbers from it, and showing it safely. */
#pragma once

#include <glib.h>

/* Printable ASCII that shows every byte: \n, \r, \t, \\, \" and \xNN. A length of -1 means a
 * C string. */
char *text_escape(const char *bytes, gssize length);

/* The same for a person to read: visible characters of any script stay as they are. */
char *text_readable(const char *text);

/* The same, but quotes and backslashes stay too, for text that is kept as data. */
char *text_visible(const char *text);

/* text_readable() in double quotes, cut short with ... where it would swamp a message. */
char *text_quote(const char *bytes, gssize length);

/* Decimal digits only: no sign, space or separator. */
gboolean text_to_number(const char *text, guint64 min, guint64 max, guint64 *number,
                        GError **error);

/* The candidate of which the word is a misspelling or the beginning, or NULL. The list ends with
 * NULL. */
const char *text_similar(const char *word, const char *const *candidates);
