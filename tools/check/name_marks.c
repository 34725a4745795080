#include "tools/check/name_marks.h"

#include "tools/check/segment.h"

#include <string.h>

#define SEPARATORS ":,;=|/@#<>[]{}()\"\t\r\n"
#define LABEL_PATTERN "^(user ?name|name|user|login|join|hello)[ _-]"

/* As "name" in name=ann and "name": "ann". */
static gboolean is_key(const char *end)
{
    end += *end == '"';
    return (*end == ':' || *end == '=') && strlen(end) > 2;
}

/* A name is likelier in a move than not, and is no key or mark, nor what the host also says. */
static int rank_as_name(const char *message, const char *field, size_t length, const char *reply,
                        const char *move)
{
    g_autofree char *text = g_strndup(field, length);
    size_t end = (size_t)(field - message) + length;
    gboolean is_shared = (strncmp(message, reply, end) == 0 || g_str_has_suffix(reply, field)) &&
                         !g_str_equal(message, reply);
    return 8 * !is_key(field + length) + 4 * !is_shared + 2 * (length > 1) +
           (strstr(move, text) != NULL);
}

char *name_in_message(const char *message, const char *reply, const char *move)
{
    g_autofree char *name = g_strdup(message);
    int best = -1;
    for (const char *field = message; *(field += strspn(field, SEPARATORS " '"));) {
        size_t length = strcspn(field, SEPARATORS);
        int rank = rank_as_name(message, field, length, reply, move);
        if (rank >= best) {
            best = rank;
            g_free(name);
            name = g_strndup(field, length - (field[length - 1] == '\''));
        }
        field += length;
    }
    g_autoptr(GRegex) label = g_regex_new(LABEL_PATTERN "(?=.)", G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(label, name, -1, 0, "", 0, NULL);
}

/* Whole words only, though a move's digit may come just before a name: "4ann". */
static void put_mark(GString *text, const char *name, const char *mark)
{
    size_t length = strlen(name);
    for (size_t at = 0; length > 0 && at < text->len; at++) {
        const char *here = text->str + at;
        if (!g_str_has_prefix(here, name) || g_ascii_isalpha(here[length]) ||
            (at > 0 && (g_ascii_isalpha(here[-1]) || here[-1] == '{')) ||
            (length == 1 && at > 0 && g_ascii_isdigit(here[-1])))
            continue;
        g_string_insert(g_string_erase(text, (gssize)at, (gssize)length), (gssize)at, mark);
        at += strlen(mark) - 1;
    }
}

static gboolean is_seat_name(const char *name)
{
    return *name && is_seat_digit(name, strlen(name) - 1);
}

char *name_marks_put(const char *message, LabSide side, const char *name, const char *host_name)
{
    GString *text = g_string_new(message);
    /* A client may check for the very name that its host gave, so only the stated one can vary. */
    if (side == SIDE_HOST && g_ascii_strcasecmp(name, host_name) != 0)
        put_mark(text, host_name, DIALECT_HOST_MARK);
    gboolean may_be_hosts = is_seat_name(name) || g_str_equal(name, host_name);
    if (strspn(name, "0123456789") < strlen(name) && (side == SIDE_CLIENT || !may_be_hosts))
        put_mark(text, name, DIALECT_NAME_MARK);
    return g_string_free(text, FALSE);
}
