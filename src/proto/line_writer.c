#include "proto/line_writer.h"

#include <string.h>

void line_writer_clear(LineWriter *line)
{
    if (line->bytes != line->short_line)
        g_free(line->bytes);
}

G_GNUC_NO_INLINE static void grow(LineWriter *line)
{
    line->capacity *= 2;
    char *larger = memcpy(g_malloc(line->capacity), line->bytes, line->length);
    line_writer_clear(line);
    line->bytes = larger;
}

void line_append(LineWriter *line, const char *text)
{
    for (;;) {
        /* Locals, because a store through `bytes` would make the compiler read the fields again. */
        char *bytes = line->bytes;
        size_t length = line->length;
        size_t capacity = line->capacity;
        while (*text && length < capacity)
            bytes[length++] = *text++;
        line->length = length;
        if (!*text)
            return;
        grow(line);
    }
}

static void append_number(LineWriter *line, guint64 value)
{
    char digits[sizeof "18446744073709551615"] = "";
    char *first = &digits[sizeof digits - 1];
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    line_append(line, first);
}

static void append_char(LineWriter *line, char byte)
{
    if (line->length == line->capacity)
        grow(line);
    line->bytes[line->length++] = byte;
}

void line_begin(LineWriter *line, const char *word)
{
    line->bytes = line->short_line;
    line->length = 0;
    line->capacity = sizeof line->short_line;
    line_append(line, word);
}

void line_put_argument(LineWriter *line, const char *argument)
{
    append_char(line, ' ');
    line_append(line, argument);
}

void line_put_number_argument(LineWriter *line, guint64 value)
{
    append_char(line, ' ');
    append_number(line, value);
}

void line_put(LineWriter *line, const char *key, const char *value)
{
    line_put_argument(line, key);
    append_char(line, '=');
    line_append(line, value);
}

void line_put_number(LineWriter *line, const char *key, guint64 value)
{
    line_put(line, key, "");
    append_number(line, value);
}

void line_end(LineWriter *line)
{
    append_char(line, '\n');
}

void line_put_seat_and_clock(LineWriter *line, const Seek *seek)
{
    if (seek->seat != SEAT_NONE)
        line_put(line, "seat", seat_name(seek->seat));
    if (seek->clock.base_ms) {
        g_autofree char *clock = time_control_format(&seek->clock);
        line_put(line, "clock", clock);
    }
}
