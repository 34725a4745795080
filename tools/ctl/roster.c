#include "tools/ctl/roster.h"

#include "base/error.h"
#include "base/name.h"
#include "base/text_file.h"
#include "daemon/control_socket.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SOURCE "standard input"
#define SEPARATORS ",;\t"
#define AROUND_A_CELL " \"" SEPARATORS

static GStrv read_lines(GError **error)
{
    if (isatty(STDIN_FILENO))
        fputs("Type one name a line, then Ctrl-D.\n", stderr);
    g_autofree char *bytes = g_malloc(LIMIT_USER_FILE_BYTES + 1);
    size_t size = fread(bytes, 1, LIMIT_USER_FILE_BYTES + 1, stdin);
    if (ferror(stdin)) {
        fail(error, SOURCE ": %s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *text = text_file_decode(SOURCE, bytes, size, error);
    return text ? g_strsplit(text, "\n", -1) : NULL;
}

/* Such as no-break spaces from a web page, or the BOM of a second file that was appended. */
static void blank_out_invisibles(char *line)
{
    for (char *at = line, *next; *at; at = next) {
        next = g_utf8_next_char(at);
        GUnicodeType type = g_unichar_type(g_utf8_get_char(at));
        if (type == G_UNICODE_SPACE_SEPARATOR || type == G_UNICODE_FORMAT)
            memset(at, ' ', next - at);
    }
}

/* Takes off what a spreadsheet leaves around a lone cell. Empty for a comment. */
static void tidy_line(char *line)
{
    blank_out_invisibles(line);
    const char *start = line + strspn(line, AROUND_A_CELL);
    size_t length = *start == '#' ? 0 : strlen(start);
    while (length && strchr(AROUND_A_CELL, start[length - 1]))
        length--;
    memmove(line, start, length);
    line[length] = '\0';
    if (name_equal(line, "sep=")) /* Excel's note of its separator. */
        *line = '\0';
}

static gboolean is_heading(const char *line)
{
    return g_regex_match_simple("^((user|student|player) ?)?names?$|^(login|student|player)s?$",
                                line, G_REGEX_CASELESS, 0);
}

/* Leaves each line a name or empty. A lone line is never taken for a heading. */
static void tidy_lines(char **lines)
{
    char *first = NULL;
    guint n_filled = 0;
    for (char **line = lines; *line; line++) {
        tidy_line(*line);
        if (**line && n_filled++ == 0)
            first = *line;
    }
    if (n_filled > 1 && is_heading(first)) {
        fprintf(stderr, "noughtsctl: skipped the heading \"%s\"\n", first);
        *first = '\0';
    }
}

static gboolean take_name(GHashTable *seen, char *name, GError **error)
{
    return control_check_name(name, error) &&
           (g_hash_table_add(seen, name) ||
            fail(error, "%s is given twice (names ignore case)", name));
}

static gboolean check_arguments(char **arguments, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(name_hash, name_equal);
    while (*arguments && take_name(seen, *arguments, error))
        arguments++;
    return !*arguments;
}

/* Names many faults at once, so that a list is mended in one go. */
static gboolean check_lines(char **lines, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(name_hash, name_equal);
    g_autoptr(GString) faults = g_string_new(NULL);
    guint n_faults = 0;
    gboolean has_columns = FALSE;
    for (guint i = 0; lines[i]; i++) {
        g_autoptr(GError) fault = NULL;
        if (!*lines[i] || take_name(seen, lines[i], &fault))
            continue;
        has_columns |= strpbrk(lines[i], SEPARATORS) != NULL;
        if (n_faults++ < LIMIT_ROSTER_FAULTS)
            g_string_append_printf(faults, "\n" SOURCE ":%u: %s", i + 1, fault->message);
    }
    if (n_faults == 0)
        return TRUE;
    if (n_faults > LIMIT_ROSTER_FAULTS)
        g_string_append_printf(faults, "\nand %u more", n_faults - LIMIT_ROSTER_FAULTS);
    if (has_columns)
        g_string_append(faults, "\nthe list has several columns; give only that of the names, "
                                "as with cut -d, -f1");
    return fail(error, "no name was changed:%s", faults->str);
}

static GStrv read_names(GError **error)
{
    g_auto(GStrv) lines = read_lines(error);
    if (!lines)
        return NULL;
    tidy_lines(lines);
    if (!check_lines(lines, error))
        return NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **line = lines; *line; line++) {
        if (**line)
            g_strv_builder_add(names, *line);
    }
    return g_strv_builder_end(names);
}

GStrv roster_gather(char **arguments, GError **error)
{
    g_auto(GStrv) names = NULL;
    if (!arguments[0] || (g_str_equal(arguments[0], "-") && !arguments[1]))
        names = read_names(error);
    else if (check_arguments(arguments, error))
        names = g_strdupv(arguments);
    if (!names)
        return NULL;
    if (!names[0])
        fail(error, "no names: give them as arguments, or one a line on " SOURCE);
    else if (g_strv_length(names) > LIMIT_CONTROL_NAMES)
        fail(error, "too many names: the limit is %d at a time", LIMIT_CONTROL_NAMES);
    else
        return g_steal_pointer(&names);
    return NULL;
}
