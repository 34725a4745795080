#include "base/json.h"

#include "base/error.h"
#include "base/limits.h"

#include <string.h>

#define UNIT_ESCAPE_BYTES 6 /* \uXXXX */

static gboolean is_closer(char c)
{
    return c == ']' || c == '}';
}

/* What \uXXXX stands for, or -1 if the text does not start with that. */
static int escaped_unit(const char *text)
{
    if (!g_str_has_prefix(text, "\\u"))
        return -1;
    int unit = 0;
    for (size_t i = strlen("\\u"); i < UNIT_ESCAPE_BYTES; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

/* Moves from a backslash to the last byte of its escape, or returns what is wrong with it.
 * json-glib would read \x41 as x41, end the string at \0, and leak on half a surrogate pair. */
static const char *pass_escape(const char **text)
{
    const int half_mask = ~0x3ff;
    const int first_half = 0xd800;
    const int second_half = 0xdc00;
    if ((*text)[1] && strchr("\"\\/bfnrt", (*text)[1])) {
        ++*text;
        return NULL;
    }
    int unit = escaped_unit(*text);
    if (unit < 0)
        return "JSON has no such escape; write \\\\ for a backslash, or \\u and four hex digits";
    if (unit == 0)
        return "a string may not hold \\u0000";
    gboolean is_pair = (unit & half_mask) == first_half;
    if (is_pair ? (escaped_unit(*text + UNIT_ESCAPE_BYTES) & half_mask) != second_half
                : (unit & half_mask) == second_half)
        return "a \\u escape is only half of a surrogate pair";
    *text += (is_pair ? 2 : 1) * UNIT_ESCAPE_BYTES - 1;
    return NULL;
}

/* json-glib also takes comments and single quotes, which could hide brackets from this count,
 * so those are refused. Of several values in a row, it would keep one and leak the rest. */
static gboolean check_shape(const char *text, GError **error)
{
    int depth = 0;
    guint line = 1;
    gboolean in_string = FALSE;
    const char *start = text + strspn(text, " \t\r\n");
    for (const char *c = text; *c; c++) {
        line += *c == '\n';
        gboolean may_be_outside = strchr(" \t\r\n/#", *c) || (c == start && strchr("[{", *c));
        if (depth == 0 && !may_be_outside)
            return fail(error, "line %u: expected one JSON object, and nothing outside its { }",
                        line);
        if (*c == '"') {
            in_string = !in_string;
        } else if (in_string) {
            const char *fault = *c == '\\' ? pass_escape(&c) : NULL;
            if (fault)
                return fail(error, "line %u: %s", line, fault);
        } else if (*c == '\'') {
            return fail(error, "line %u: JSON strings need double quotes", line);
        } else if (*c == '/' || *c == '#') {
            return fail(error, "line %u: JSON has no comments", line);
        } else if (*c == ',' && is_closer(c[1 + strspn(c + 1, " \t\r\n")])) {
            return fail(error, "line %u: JSON allows no comma after the last entry", line);
        } else if ((guchar)*c >= 0x80) {
            return fail(error, "line %u: JSON needs straight double quotes and plain spaces", line);
        } else if (*c == '[' || *c == '{') {
            if (++depth > LIMIT_JSON_DEPTH_LEVELS)
                return fail(error, "line %u: nested too deep: the limit is %d levels", line,
                            LIMIT_JSON_DEPTH_LEVELS);
        } else if (is_closer(*c)) {
            depth--;
        }
    }
    return TRUE;
}

JsonNode *json_read(const char *text, GError **error)
{
    if (!check_shape(text, error))
        return NULL;
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) cause = NULL;
    if (!json_parser_load_from_data(parser, text, -1, &cause)) {
        const char *unnamed = "<data>:";
        gboolean has_line = g_str_has_prefix(cause->message, unnamed);
        /* The message quotes the text as it is, and may cut a character in two. */
        for (char *c = cause->message; *c; c++)
            *c = g_ascii_isprint(*c) ? *c : '?';
        fail(error, "not valid JSON: %s%s", has_line ? "line " : "",
             cause->message + (has_line ? strlen(unnamed) : 0));
        return NULL;
    }
    JsonNode *root = json_parser_get_root(parser);
    if (!root) {
        fail(error, "empty: there is no JSON value");
        return NULL;
    }
    return json_node_copy(root);
}

const char *json_string_or(JsonNode *node, const char *otherwise)
{
    gboolean is_string = node && json_node_get_value_type(node) == G_TYPE_STRING;
    return is_string ? json_node_get_string(node) : otherwise;
}
