#include "base/text.h"

#include "base/error.h"

#include <string.h>

#define QUOTED_BYTES 80

char *text_escape(const char *bytes, gssize length)
{
    static const char special[] = "\n\r\t\\\"";
    static const char letters[] = "nrt\\\"";
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    GString *escaped = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        const char *found = memchr(special, bytes[i], sizeof special - 1);
        if (found)
            g_string_append_printf(escaped, "\\%c", letters[found - special]);
        else if (g_ascii_isprint(bytes[i]))
            g_string_append_c(escaped, bytes[i]);
        else
            g_string_append_printf(escaped, "\\x%02x", (guchar)bytes[i]);
    }
    return g_string_free(escaped, FALSE);
}

char *text_quote(const char *bytes, gssize length)
{
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    g_autofree char *escaped = text_escape(bytes, (gssize)MIN(size, QUOTED_BYTES));
    return g_strdup_printf("\"%s\"%s", escaped, size > QUOTED_BYTES ? "..." : "");
}

gboolean text_to_number(const char *text, guint64 min, guint64 max, guint64 *number, GError **error)
{
    if (g_ascii_isdigit(*text) && g_ascii_string_to_unsigned(text, 10, min, max, number, NULL))
        return TRUE;
    g_autofree char *quoted = text_quote(text, -1);
    return fail(error, "%s is not a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
                quoted, min, max);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    g_autofree size_t *row = g_new(size_t, width + 1);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

const char *text_nearest(const char *word, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;
    for (; *candidates; candidates++) {
        size_t distance = edit_distance(word, *candidates);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}
