#include "bots/arena/workers/lines.h"

#include <string.h>

void words_put_number(GString *line, guint64 number)
{
    g_string_append_printf(line, " %" G_GUINT64_FORMAT, number);
}

void words_put_text(GString *line, const char *bytes, gssize length)
{
    if (!bytes) {
        g_string_append(line, " -");
        return;
    }
    /* Given any characters to leave as they are, GLib leaves NUL too. */
    g_autofree char *escaped = g_uri_escape_bytes(
        (const guint8 *)bytes, length < 0 ? strlen(bytes) : (size_t)length, NULL);
    g_string_append(line, " =");
    g_string_append(line, escaped);
}

const char *words_next(Words *words)
{
    const char *word = strsep(&words->rest, " ");
    words->is_malformed |= !word;
    return word ?: "";
}

guint64 words_number(Words *words, guint64 max)
{
    guint64 number = 0;
    words->is_malformed |=
        !g_ascii_string_to_unsigned(words_next(words), 10, 0, max, &number, NULL);
    return number;
}

char *words_text(Words *words, size_t *length)
{
    char *word = strsep(&words->rest, " ");
    if (word && strcmp(word, "-") == 0)
        return NULL;
    g_autoptr(GBytes) bytes =
        word && *word == '=' ? g_uri_unescape_bytes(word + 1, -1, NULL, NULL) : NULL;
    if (!bytes) {
        words->is_malformed = TRUE;
        return NULL;
    }
    size_t size = g_bytes_get_size(bytes);
    if (size > 0)
        memcpy(word, g_bytes_get_data(bytes, NULL), size);
    word[size] = '\0';
    if (length)
        *length = size;
    return word;
}

gboolean words_end(const Words *words)
{
    return !words->is_malformed && !words->rest;
}

char *lines_next(GString *buffer, size_t *offset)
{
    char *line = buffer->str + *offset;
    char *end = memchr(line, '\n', buffer->len - *offset);
    if (!end)
        return NULL;
    *offset += (size_t)(end - line) + 1;
    while (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    return line;
}
