#include "proto/line_writer.h"

void line_append(LineWriter *line, const char *text)
{
    size_t length = line->length;
    while (*text && length < LIMIT_LINE_BYTES)
        line->bytes[length++] = *text++;
    line->length = length;
}

void line_begin(LineWriter *line, const char *word)
{
    line->length = 0;
    line_append(line, word);
}

void line_put(LineWriter *line, const char *key, const char *value)
{
    line_append(line, " ");
    line_append(line, key);
    line_append(line, "=");
    line_append(line, value);
}

void line_put_number(LineWriter *line, const char *key, guint64 value)
{
    char digits[sizeof "18446744073709551615"] = "";
    char *first = &digits[sizeof digits - 1];
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    line_put(line, key, first);
}

void line_end(LineWriter *line)
{
    line->bytes[line->length++] = '\n';
}
