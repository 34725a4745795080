#include "client/token_file.h"

#include "base/csv_table.h"
#include "base/error.h"
#include "base/secret.h"
#include "base/text_file.h"

#include <string.h>

#define SEPARATORS "\t;,|"
#define EXPECTED "expected a token, or NAME,TOKEN lines as noughtsctl prints them"

typedef struct {
    guint line;
    char *name; /* NULL on a line with one cell. */
    char *token;
} TokenRow;

static void row_clear(void *data)
{
    TokenRow *row = data;
    g_free(row->name);
    g_free(row->token);
}

static char *clean_cell(const char *cell)
{
    /* This makes a plain space of the no-break kind. */
    char *text = g_utf8_normalize(cell, -1, G_NORMALIZE_NFKC);
    return g_strstrip(g_strdelimit(text, "\"'", ' '));
}

static int find_heading(const CsvRow *row, const char *heading)
{
    for (int i = 0; row->cells[i]; i++) {
        g_autofree char *cell = clean_cell(row->cells[i]);
        if (g_ascii_strcasecmp(cell, heading) == 0)
            return i;
    }
    return -1;
}

static gboolean is_token(const char *text)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_+/.");
    return length > 0 && length <= LIMIT_TOKEN_BYTES && !text[length];
}

/* Above a line of headings stands a title, or else lines that noughtsctl printed earlier. */
static void drop_title(GArray *rows)
{
    for (guint i = rows->len; i-- > 0;) {
        const TokenRow *row = &g_array_index(rows, TokenRow, i);
        if (!row->name || strlen(row->token) != sizeof(Secret) - 1)
            g_array_remove_index(rows, i);
    }
}

typedef struct {
    int name;
    int token;
} TokenColumns;

static const TokenColumns without_headings = {.name = 0, .token = 1};

static void take_row(GArray *rows, const CsvRow *cells, guint line, TokenColumns *headed)
{
    TokenColumns columns = {find_heading(cells, "name"), find_heading(cells, "token")};
    if (columns.name >= 0 && columns.token >= 0) {
        *headed = columns;
        drop_title(rows);
        return;
    }
    /* What `player add` prints may have been appended to a class's wider table. */
    columns = (int)cells->n_cells > MAX(headed->name, headed->token) ? *headed : without_headings;
    TokenRow row = {.line = line};
    if (cells->n_cells > 1)
        row.name = clean_cell(cells->cells[columns.name]);
    row.token = clean_cell(cells->cells[row.name ? columns.token : 0]);
    g_array_append_val(rows, row);
}

/* Each line is read by itself, as one that was appended may have another separator. */
static GArray *read_rows(const char *text)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TokenRow));
    g_array_set_clear_func(rows, row_clear);
    TokenColumns headed = without_headings;
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", 0);
    for (guint i = 0; lines[i]; i++) {
        if (lines[i][strspn(lines[i], " \t")] == '#')
            continue;
        g_autoptr(GArray) table = csv_table_parse("", lines[i], SEPARATORS, NULL);
        if (table && table->len > 0)
            take_row(rows, &g_array_index(table, CsvRow, 0), i + 1, &headed);
    }
    return rows;
}

/* The last line for the name is the newest. */
static const TokenRow *choose_row(const GArray *rows, const char *path, const char *name,
                                  GError **error)
{
    gboolean is_list = FALSE;
    for (guint i = rows->len; i-- > 0;) {
        const TokenRow *row = &g_array_index(rows, TokenRow, i);
        is_list |= row->name != NULL;
        if (row->name ? name_equal(row->name, name) : rows->len == 1)
            return row;
    }
    if (is_list)
        fail(error, "%s: there is no token for %s; choose a name in it with --name", path, name);
    else
        fail(error, "%s: " EXPECTED, path);
    return NULL;
}

/* The name that every row is for, or NULL. */
static const char *find_only_name(const GArray *rows)
{
    const char *name = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const TokenRow *row = &g_array_index(rows, TokenRow, i);
        /* With its columns swapped, a list would have us announce the token as our name. */
        if (!row->name || strlen(row->name) > strlen(row->token) ||
            (name && !name_equal(name, row->name)))
            return NULL;
        name = row->name;
    }
    return name;
}

char *token_file_read(const char *path, char name[NAME_SIZE], gboolean may_rename, GError **error)
{
    g_autofree char *text =
        text_file_read_as(path, &(TextFileKind){.max_bytes = LIMIT_CLASS_LIST_BYTES}, error);
    if (!text)
        return NULL;
    g_autoptr(GArray) rows = read_rows(text);
    const char *only_name = find_only_name(rows);
    if (may_rename && only_name && name_is_well_formed(only_name))
        g_strlcpy(name, only_name, NAME_SIZE);

    const TokenRow *row = choose_row(rows, path, name, error);
    if (row && is_token(row->token))
        return g_strdup(row->token);
    if (row)
        fail(error, "%s:%u: " EXPECTED, path, row->line);
    return NULL;
}
