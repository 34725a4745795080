#include "base/json_writer.h"

#include "base/limits.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct JsonWriter {
    GString *out;
    gboolean owns_out;
    gboolean is_multiline;
    gboolean needs_comma;
    int depth;
    char closers[LIMIT_JSON_DEPTH_LEVELS]; /* The bracket that each open level waits for. */
};

static void open_level(JsonWriter *json, char opener, char closer)
{
    g_assert(json->depth < LIMIT_JSON_DEPTH_LEVELS);
    g_string_append_c(json->out, opener);
    json->closers[json->depth++] = closer;
    json->needs_comma = FALSE;
}

JsonWriter *json_begin(GString *out)
{
    JsonWriter *json = g_new(JsonWriter, 1);
    *json = (JsonWriter){.out = out ? out : g_string_new(NULL), .owns_out = out == NULL};
    open_level(json, '{', '}');
    return json;
}

JsonWriter *json_begin_multiline(GString *out)
{
    JsonWriter *json = json_begin(out);
    json->is_multiline = TRUE;
    return json;
}

void json_writer_free(JsonWriter *json)
{
    if (json->owns_out)
        g_string_free(json->out, TRUE);
    g_free(json);
}

void json_close(JsonWriter *json)
{
    g_assert(json->depth > 0);
    g_string_append_c(json->out, json->closers[--json->depth]);
    json->needs_comma = TRUE;
}

const char *json_end(JsonWriter *json)
{
    g_assert(json->depth == 1);
    if (json->is_multiline)
        g_string_append_c(json->out, '\n');
    json_close(json);
    return json->out->str;
}

void json_print(JsonWriter *json)
{
    puts(json_end(json));
}

/* Returns the character's length in bytes. Control characters are escaped even where JSON allows
 * them, since the text may reach a terminal. */
static int append_special_character(GString *out, const char *text)
{
    static const char specials[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *special = strchr(specials, *text);
    gunichar character = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(character)) {
        g_string_append(out, "\uFFFD");
        return 1;
    }
    if (special)
        g_string_append_printf(out, "\\%c", letters[special - specials]);
    else if (g_unichar_iscntrl(character))
        g_string_append_printf(out, "\\u%04x", character);
    else
        g_string_append_unichar(out, character);
    return g_unichar_to_utf8(character, NULL);
}

static void append_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    while (*text) {
        if (g_ascii_isprint(*text) && *text != '"' && *text != '\\')
            g_string_append_c(out, *text++);
        else
            text += append_special_character(out, text);
    }
    g_string_append_c(out, '"');
}

/* Writes what stands before a value, and returns where the value goes. */
static GString *begin_value(JsonWriter *json, const char *key)
{
    g_assert(json->depth > 0 && (key != NULL) == (json->closers[json->depth - 1] == '}'));
    GString *out = json->out;
    if (json->needs_comma)
        g_string_append_c(out, ',');
    if (json->is_multiline && (json->depth == 1 || json->needs_comma))
        g_string_append(out, json->depth == 1 ? "\n  " : " ");
    if (key) {
        append_string(out, key);
        g_string_append_c(out, ':');
        if (json->is_multiline)
            g_string_append_c(out, ' ');
    }
    json->needs_comma = TRUE;
    return out;
}

void json_put_null(JsonWriter *json, const char *key)
{
    GString *out = begin_value(json, key);
    g_string_append(out, "null");
}

void json_put_text(JsonWriter *json, const char *key, const char *text_or_null)
{
    if (text_or_null)
        append_string(begin_value(json, key), text_or_null);
    else
        json_put_null(json, key);
}

/* A page of matches has thousands of numbers, and printf would take most of its time. */
static void append_digits(GString *out, guint64 number)
{
    if (number >= 10)
        append_digits(out, number / 10);
    g_string_append_c(out, (char)('0' + number % 10));
}

void json_put_int(JsonWriter *json, const char *key, gint64 number)
{
    GString *out = begin_value(json, key);
    if (number < 0)
        g_string_append_c(out, '-');
    append_digits(out, number < 0 ? -(guint64)number : (guint64)number);
}

void json_put_bool(JsonWriter *json, const char *key, gboolean value)
{
    GString *out = begin_value(json, key);
    g_string_append(out, value ? "true" : "false");
}

void json_put_real(JsonWriter *json, const char *key, double number, int decimals)
{
    double scale = pow(10, decimals);
    double rounded = round(number * scale) / scale;
    if (!isfinite(rounded)) {
        json_put_null(json, key);
        return;
    }
    /* With more digits, 5.619 would print as 5.6189999999999998. Zero gets no minus sign. */
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", rounded == 0 ? 0 : rounded);
    g_string_append_printf(begin_value(json, key), strpbrk(text, ".e") ? "%s" : "%s.0", text);
}

void json_open_object(JsonWriter *json, const char *key)
{
    begin_value(json, key);
    open_level(json, '{', '}');
}

void json_open_array(JsonWriter *json, const char *key)
{
    begin_value(json, key);
    open_level(json, '[', ']');
}
