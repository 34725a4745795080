#include "base/csv_table.h"

#include "base/error.h"
#include "base/limits.h"

#include <csv.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    GArray *rows;
    GPtrArray *cells; /* Of the row being read. */
    gboolean is_row_filled;
    guint line;
    guint row_line;
    guint multiline_row; /* The line of the first row that has a line end in a cell; or 0. */
} TableReader;

static void row_clear(void *row)
{
    g_strfreev(((CsvRow *)row)->cells);
}

static void on_cell(void *bytes, size_t length, void *data)
{
    TableReader *reader = data;
    char *cell = length ? g_strndup(bytes, length) : g_strdup("");
    reader->is_row_filled |= cell[strspn(cell, " \t")] != '\0';
    if (!reader->multiline_row && strchr(cell, '\n'))
        reader->multiline_row = reader->row_line;
    g_ptr_array_add(reader->cells, cell);
}

static void on_row_end(int terminator, void *data)
{
    TableReader *reader = data;
    if (reader->is_row_filled) {
        CsvRow row = {.line = reader->row_line, .n_cells = reader->cells->len};
        g_ptr_array_add(reader->cells, NULL);
        row.cells = (GStrv)g_ptr_array_steal(reader->cells, NULL);
        g_array_append_val(reader->rows, row);
    }
    g_ptr_array_set_size(reader->cells, 0);
    reader->is_row_filled = FALSE;
    reader->row_line = reader->line + 1;
}

/* Reads until it has more than `most` rows. Sets *bad_line, or else leaves it, for a quote out of
 * place. A lenient reading lets that pass, unless the quote may have swallowed the next row. */
static GArray *read_rows(const char *text, char separator, gboolean is_lenient, guint most,
                         guint *bad_line)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    TableReader reader = {
        .rows = g_array_new(FALSE, FALSE, sizeof(CsvRow)), .cells = cells, .row_line = 1};
    g_array_set_clear_func(reader.rows, row_clear);
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | (is_lenient ? 0 : CSV_STRICT | CSV_STRICT_FINI));
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, strlen(text) + 2); /* Else a long cell is copied over and over. */

    /* libcsv does not count lines, so it gets one at a time. */
    gboolean is_sound = TRUE;
    for (size_t length = 0; *text && is_sound && reader.rows->len <= most; text += length) {
        const char *end = strchrnul(text, '\n');
        length = end - text + (*end != '\0');
        reader.line++;
        is_sound = csv_parse(&parser, text, length, on_cell, on_row_end, &reader) == length;
    }
    if (!is_sound || csv_fini(&parser, on_cell, on_row_end, &reader) != 0)
        *bad_line = reader.row_line;
    else if (is_lenient && reader.multiline_row)
        *bad_line = reader.multiline_row;
    csv_free(&parser);
    return reader.rows;
}

/* The true separator divides the most rows, and divides them alike. */
static guint64 rate_separator(const char *text, char separator)
{
    guint ignored = 0;
    g_autoptr(GArray) rows = read_rows(text, separator, TRUE, LIMIT_CSV_SAMPLE_ROWS, &ignored);
    guint64 n_divided = 0;
    guint64 n_alike = 0;
    guint width = 0;
    for (guint i = 0; i < rows->len; i++) {
        guint n_cells = g_array_index(rows, CsvRow, i).n_cells;
        if (n_cells < 2)
            continue;
        n_divided++;
        n_alike += n_cells == width;
        width = n_cells;
    }
    return (n_divided + n_alike) << 32 | width;
}

static char choose_separator(const char *text, const char *separators)
{
    char chosen = *separators;
    guint64 best = 0;
    for (; *separators; separators++) {
        guint64 rating = strchr(text, *separators) ? 1 + rate_separator(text, *separators) : 0;
        if (rating > best) {
            best = rating;
            chosen = *separators;
        }
    }
    return chosen;
}

GArray *csv_table_parse(const char *path, const char *text, const char *separators, GError **error)
{
    char separator = choose_separator(text, separators);
    guint strict_fault = 0;
    guint fault = 0;
    g_autoptr(GArray) rows = read_rows(text, separator, FALSE, LIMIT_CSV_ROWS, &strict_fault);
    if (strict_fault) {
        g_array_unref(rows);
        rows = read_rows(text, separator, TRUE, LIMIT_CSV_ROWS, &fault);
    }
    if (fault)
        fail(error, "%s:%u: a cell in this row opens with a quote (\") that is not closed", path,
             fault);
    else if (rows->len > LIMIT_CSV_ROWS)
        fail(error, "%s: too many rows: the limit is %d", path, LIMIT_CSV_ROWS);
    else
        return g_steal_pointer(&rows);
    return NULL;
}

const char *csv_row_cell(const CsvRow *row, int column)
{
    return column >= 0 && (guint)column < row->n_cells ? row->cells[column] : "";
}

void csv_append_cell(GString *out, const char *text)
{
    char lead = text[strspn(text, " ")];
    gboolean is_formula = lead && strchr("=+-@\t\r\n", lead);
    if (!is_formula && !strpbrk(text, "\",;\r\n")) {
        g_string_append(out, text);
        return;
    }
    g_string_append(out, is_formula ? "\"'" : "\"");
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

void csv_print_row(const char *const *cells)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; *cells; cells++) {
        csv_append_cell(line, *cells);
        g_string_append_c(line, cells[1] ? ',' : '\n');
    }
    fputs(line->str, stdout);
}
