#include "daemon/config_file.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define SECTION "server"
#define COMMENT_MARKS "#;"

typedef struct {
    const char *const *keys;
    GArray *entries;
    guint line;
    gboolean in_section;
} ConfigParser;

/* Word processors and web pages curl the quotes of whatever is copied from them. */
static const struct {
    const char *open, *close;
} quotes[] = {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};

/* Pasted text also brings no-break and zero-width spaces. */
static gboolean is_space(const char *text)
{
    gunichar c = g_utf8_get_char(text);
    return g_unichar_isspace(c) || c == 0x200b || c == 0xfeff;
}

static const char *skip_spaces(const char *text)
{
    while (is_space(text))
        text = g_utf8_next_char(text);
    return text;
}

static char *trimmed(const char *start, const char *end)
{
    start = MIN(skip_spaces(start), end);
    while (end > start && is_space(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return g_strndup(start, end - start);
}

static gboolean is_blank_or_comment(const char *text)
{
    text = skip_spaces(text);
    return !*text || strchr(COMMENT_MARKS, *text);
}

/* A mark starts a comment only after a space, so that a path may hold one. */
static const char *find_comment(const char *text)
{
    gboolean after_space = FALSE;
    for (; *text && !(after_space && strchr(COMMENT_MARKS, *text)); text = g_utf8_next_char(text))
        after_space = is_space(text);
    return text;
}

static char *read_quoted(const char *text, const char *closing_quote, GError **error)
{
    const char *end = strstr(text, closing_quote);
    if (!end) {
        fail(error, "the closing quote is missing");
        return NULL;
    }
    const char *rest = skip_spaces(end + strlen(closing_quote));
    if (!is_blank_or_comment(rest)) {
        g_autofree char *quoted = text_quote(rest, -1);
        fail(error, "%s follows the closing quote; put the whole value in quotes, or none", quoted);
        return NULL;
    }
    return g_strndup(text, end - text);
}

static char *read_value(const char *text, GError **error)
{
    const char *start = skip_spaces(text);
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (g_str_has_prefix(start, quotes[i].open))
            return read_quoted(start + strlen(quotes[i].open), quotes[i].close, error);
    }
    return trimmed(text, find_comment(text));
}

static gboolean read_section(ConfigParser *parser, const char *text, GError **error)
{
    const char *bracket = strchr(text, ']');
    g_autofree char *quoted = text_quote(text, -1);
    if (!bracket || !is_blank_or_comment(bracket + 1))
        return fail(error, "%s is not a heading: write [" SECTION "] alone on its line", quoted);
    g_autofree char *name = trimmed(text + 1, bracket);
    if (g_ascii_strcasecmp(name, SECTION) != 0)
        return fail(error, "unknown section %s; the only one is [" SECTION "]", quoted);
    parser->in_section = TRUE;
    return TRUE;
}

static gboolean find_key(const ConfigParser *parser, const char *name, guint *key, GError **error)
{
    for (*key = 0; parser->keys[*key]; ++*key) {
        if (g_ascii_strcasecmp(name, parser->keys[*key]) == 0)
            return TRUE;
    }
    g_autofree char *quoted = text_quote(name, -1);
    const char *similar = text_similar(name, parser->keys);
    return similar ? fail(error, "unknown key %s; the nearest is %s", quoted, similar)
                   : fail(error, "unknown key %s; noughtsd.conf(5) lists the keys", quoted);
}

static gboolean read_setting(ConfigParser *parser, const char *text, GError **error)
{
    const char *equals = memchr(text, '=', find_comment(text) - text);
    if (!equals) {
        g_autofree char *quoted = text_quote(text, -1);
        g_autofree char *first_word = g_strndup(text, strcspn(text, " \t:"));
        return fail(error, "%s has no \"=\"; write %s = VALUE, or start a comment with #", quoted,
                    text_similar(first_word, parser->keys) ?: "KEY");
    }
    g_autofree char *name = trimmed(text, equals);
    ConfigEntry entry = {.line = parser->line};
    if (!find_key(parser, name, &entry.key, error))
        return FALSE;
    if (!parser->in_section)
        return fail(error, "%s is outside any section; write [" SECTION "] above it", name);
    entry.value = read_value(equals + 1, error);
    if (!entry.value) {
        g_prefix_error(error, "%s: ", parser->keys[entry.key]);
        return FALSE;
    }
    g_array_append_val(parser->entries, entry);
    return *entry.value || fail(error, "%s has no value; give one, or remove the line", name);
}

static gboolean read_line(ConfigParser *parser, const char *text, GError **error)
{
    text = skip_spaces(text);
    if (is_blank_or_comment(text))
        return TRUE;
    return *text == '[' ? read_section(parser, text, error) : read_setting(parser, text, error);
}

static void clear_entry(void *entry)
{
    g_free(((ConfigEntry *)entry)->value);
}

GArray *config_parse(const char *path, const char *text, const char *const *keys, GError **error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(ConfigEntry));
    g_array_set_clear_func(entries, clear_entry);
    ConfigParser parser = {.keys = keys, .entries = entries};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        parser.line++;
        if (!read_line(&parser, *line, error)) {
            g_prefix_error(error, "%s:%u: ", path, parser.line);
            return NULL;
        }
    }
    return g_steal_pointer(&entries);
}

char *config_quote(const char *value)
{
    /* A path from the command line need not be text. */
    g_autofree char *text = g_utf8_make_valid(value, -1);
    g_autofree char *spaced = g_strconcat(" ", text, NULL);
    g_autofree char *read_back = read_value(spaced, NULL);
    if (g_strcmp0(read_back, text) == 0)
        return g_steal_pointer(&text);
    const char *quote = strchr(text, '"') ? "'" : "\"";
    return g_strconcat(quote, text, quote, NULL);
}
