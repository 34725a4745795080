#include "client/token_file.h"

#include "base/error.h"
#include "base/text_file.h"

#include <string.h>

#define SEPARATORS ",;\t|"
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

static int find_heading(GStrv cells, const char *heading)
{
    for (int i = 0; cells[i]; i++) {
        g_autofree char *cell = clean_cell(cells[i]);
        if (g_ascii_strcasecmp(cell, heading) == 0)
            return i;
    }
    return -1;
}

static GArray *read_rows(const char *text)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TokenRow));
    g_array_set_clear_func(rows, row_clear);
    int name_column = 0;
    int token_column = 1;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (guint i = 0; lines[i]; i++) {
        char *line = g_strchug(lines[i]);
        g_auto(GStrv) cells = g_strsplit_set(line, SEPARATORS, 0);
        int n_cells = (int)g_strv_length(cells);
        TokenRow row = {.line = i + 1};
        if (*line == '#' || !line[strspn(line, SEPARATORS " \"")])
            continue;
        if (find_heading(cells, "name") >= 0 && find_heading(cells, "token") >= 0) {
            name_column = find_heading(cells, "name");
            token_column = find_heading(cells, "token");
            g_array_set_size(rows, 0); /* What stood above was a title. */
            continue;
        }
        if (n_cells > MAX(name_column, token_column))
            row.name = clean_cell(cells[name_column]);
        row.token = clean_cell(cells[row.name ? token_column : 0]);
        g_array_append_val(rows, row);
    }
    return rows;
}

static gboolean is_token(const char *text)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_+/.");
    return length > 0 && length <= LIMIT_TOKEN_BYTES && !text[length];
}

static const TokenRow *choose_row(const GArray *rows, const char *path, const char *name,
                                  GError **error)
{
    const TokenRow *chosen = NULL;
    gboolean is_list = FALSE;
    for (guint i = 0; i < rows->len; i++) {
        const TokenRow *row = &g_array_index(rows, TokenRow, i);
        is_list |= row->name != NULL;
        if (row->name ? !name_equal(row->name, name) : rows->len > 1)
            continue;
        if (chosen && strcmp(chosen->token, row->token) != 0) {
            fail(error, "%s:%u: a second token for %s; keep only the newest", path, row->line,
                 name);
            return NULL;
        }
        chosen = row;
    }
    if (!chosen && is_list)
        fail(error, "%s: there is no token for %s; choose a name in it with --name", path, name);
    else if (!chosen)
        fail(error, "%s: " EXPECTED, path);
    return chosen;
}

char *token_file_read(const char *path, char name[NAME_SIZE], gboolean may_rename, GError **error)
{
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(GArray) rows = read_rows(text);
    TokenRow only = rows->len == 1 ? g_array_index(rows, TokenRow, 0) : (TokenRow){0};
    /* With its columns swapped, a list would have us announce the token as our name. */
    if (may_rename && only.name && name_is_well_formed(only.name) &&
        strlen(only.name) <= strlen(only.token))
        g_strlcpy(name, only.name, NAME_SIZE);

    const TokenRow *row = choose_row(rows, path, name, error);
    if (row && is_token(row->token))
        return g_strdup(row->token);
    if (row)
        fail(error, "%s:%u: " EXPECTED, path, row->line);
    return NULL;
}
