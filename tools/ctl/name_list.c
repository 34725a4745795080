#include "tools/ctl/name_list.h"

#include "base/error.h"
#include "base/name.h"
#include "base/text.h"
#include "base/text_file.h"
#include "daemon/control_socket.h"
#include "tools/ctl/class_columns.h"
#include "tools/ctl/line_notes.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SOURCE "standard input"
#define SEPARATORS ",;\t"
#define SHORT_WORD_BYTES 7
#define AROUND_A_CELL " \"" SEPARATORS

static GStrv read_lines(GError **error)
{
    if (isatty(STDIN_FILENO))
        fputs("Type one name a line, then Ctrl-D.\n", stderr);
    TextFileKind kind = {.max_bytes = LIMIT_USER_FILE_BYTES};
    g_autofree char *text = text_file_read_stream(SOURCE, stdin, &kind, error);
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

/* Words such as "first" and "mail" could as well be names, so a short one is not skipped. */
static gboolean is_heading(const char *line)
{
    return g_regex_match_simple("^((user|student|player) ?)?names?$|^(login|student|player)s?$",
                                line, G_REGEX_CASELESS, 0) ||
           (!strpbrk(line, SEPARATORS) && strlen(line) > SHORT_WORD_BYTES &&
            class_columns_is_heading(line));
}

/* A known heading, or a capital above names that have none. */
static gboolean stands_out(char **first)
{
    if (class_columns_is_heading(*first))
        return TRUE;
    if (!g_ascii_isupper(**first))
        return FALSE;
    for (char **line = first + 1; *line; line++) {
        if (g_ascii_isupper(**line))
            return FALSE;
    }
    return TRUE;
}

/* Leaves each line a name or empty. A lone line is never taken for a heading. Returns a line that
 * may be one, or NULL. */
static const char *tidy_lines(char **lines)
{
    char **first = NULL;
    guint n_filled = 0;
    for (char **line = lines; *line; line++) {
        tidy_line(*line);
        if (**line && n_filled++ == 0)
            first = line;
    }
    if (n_filled < 2)
        return NULL;
    if (!is_heading(*first))
        return stands_out(first) ? *first : NULL;
    g_autofree char *quoted = text_quote(*first, -1);
    fprintf(stderr, "noughtsctl: skipped the heading %s\n", quoted);
    **first = '\0';
    return NULL;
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

static gboolean check_lines(char **lines, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(name_hash, name_equal);
    g_auto(LineNotes) faults = {.path = SOURCE};
    gboolean has_columns = FALSE;
    for (guint i = 0; lines[i]; i++) {
        g_autoptr(GError) fault = NULL;
        if (!*lines[i] || take_name(seen, lines[i], &fault))
            continue;
        has_columns |= strpbrk(lines[i], SEPARATORS) != NULL;
        line_notes_add(&faults, i + 1, "%s", fault->message);
    }
    return faults.count == 0 ||
           fail(error, "no name was changed:%s\n%s", line_notes_finish(&faults),
                has_columns ? "the list has several columns; to register a class from it, use "
                              "noughtsctl player import FILE"
                            : "give names alone, with no title; noughtsctl player import FILE "
                              "reads a class list, and makes names from its ids");
}

static GStrv read_names(GError **error)
{
    g_auto(GStrv) lines = read_lines(error);
    if (!lines)
        return NULL;
    const char *doubtful = tidy_lines(lines);
    if (!check_lines(lines, error))
        return NULL;
    if (doubtful)
        fprintf(stderr,
                "noughtsctl: the first line, %s, is taken for a name, but looks like a heading or "
                "a title. If it was registered by mistake: noughtsctl player remove %s\n",
                doubtful, doubtful);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **line = lines; *line; line++) {
        if (**line)
            g_strv_builder_add(names, *line);
    }
    return g_strv_builder_end(names);
}

GStrv name_list_gather(char **arguments, GError **error)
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
