#include "base/text.h"

#include "base/error.h"

#include <string.h>

#define QUOTED_BYTES 80
#define SHORTEST_PREFIX_BYTES 3
#define BYTES_PER_SLIP 4

/* The length of the UTF-8 character at the front, if a reader would see it there; else 0. */
static size_t visible_length(const char *bytes, size_t size)
{
    gunichar character = g_utf8_get_char_validated(bytes, (gssize)size);
    gboolean is_visible = g_unichar_validate(character) && g_unichar_isgraph(character) &&
                          !g_unichar_isspace(character);
    return is_visible ? (size_t)g_unichar_to_utf8(character, NULL) : 0;
}

static void append_escaped_byte(GString *out, char byte)
{
    static const char special[] = "\n\r\t\\\"";
    static const char letters[] = "nrt\\\"";
    const char *found = memchr(special, byte, sizeof special - 1);
    if (found)
        g_string_append_printf(out, "\\%c", letters[found - special]);
    else if (g_ascii_isprint(byte))
        g_string_append_c(out, byte);
    else
        g_string_append_printf(out, "\\x%02x", (guchar)byte);
}

/* Takes whole characters until it has passed `most` bytes. Returns how many bytes it took. */
static size_t append_readable(GString *out, const char *bytes, size_t size, size_t most)
{
    size_t at = 0;
    while (at < MIN(size, most)) {
        size_t n_visible = visible_length(bytes + at, size - at);
        if (n_visible > 1)
            g_string_append_len(out, bytes + at, (gssize)n_visible);
        else
            append_escaped_byte(out, bytes[at]);
        at += MAX(n_visible, 1);
    }
    return at;
}

char *text_escape(const char *bytes, gssize length)
{
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    GString *escaped = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++)
        append_escaped_byte(escaped, bytes[i]);
    return g_string_free(escaped, FALSE);
}

char *text_readable(const char *text)
{
    GString *readable = g_string_new(NULL);
    append_readable(readable, text, strlen(text), G_MAXSIZE);
    return g_string_free(readable, FALSE);
}

char *text_visible(const char *text)
{
    GString *visible = g_string_new(NULL);
    while (*text) {
        size_t length = strcspn(text, "\\\"");
        text += append_readable(visible, text, length, G_MAXSIZE);
        if (*text)
            g_string_append_c(visible, *text++);
    }
    return g_string_free(visible, FALSE);
}

char *text_quote(const char *bytes, gssize length)
{
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    GString *quoted = g_string_new("\"");
    gboolean is_whole = append_readable(quoted, bytes, size, QUOTED_BYTES) == size;
    g_string_append(quoted, is_whole ? "\"" : "\"...");
    return g_string_free(quoted, FALSE);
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

static gboolean is_one_swap_apart(const char *a, const char *b)
{
    while (*a && g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
        a++;
        b++;
    }
    if (!a[0] || !a[1])
        return FALSE;
    const char swapped[] = {a[1], a[0]};
    return g_ascii_strncasecmp(swapped, b, 2) == 0 && g_ascii_strcasecmp(a + 2, b + 2) == 0;
}

const char *text_similar(const char *word, const char *const *candidates)
{
    word += strspn(word, "-");
    size_t length = strlen(word);
    const char *best = NULL;
    size_t least = G_MAXSIZE;
    for (; *candidates; candidates++) {
        size_t distance =
            is_one_swap_apart(word, *candidates) ? 1 : edit_distance(word, *candidates);
        gboolean is_cut_short =
            length >= SHORTEST_PREFIX_BYTES && g_ascii_strncasecmp(word, *candidates, length) == 0;
        if (distance < least &&
            (is_cut_short || distance <= MAX(length, strlen(*candidates)) / BYTES_PER_SLIP)) {
            least = distance;
            best = *candidates;
        }
    }
    return best;
}
