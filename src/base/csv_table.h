/* Tables of text as spreadsheets save them. libcsv reads them. */
#pragma once

#include <glib.h>

typedef struct {
    guint line; /* Where the row starts, from 1. */
    guint n_cells;
    GStrv cells;
} CsvRow;

/* Of CsvRow, from text with LF line ends. It works out which of the separators is in use, and
 * leaves out rows with nothing in them. Errors start with the path and the line. */
GArray *csv_table_parse(const char *path, const char *text, const char *separators, GError **error);

/* "" past the row's end, and for a negative column. */
const char *csv_row_cell(const CsvRow *row, int column);

/* Quotes the cell as needed. One that a spreadsheet would run as a formula gets a leading '. */
void csv_append_cell(GString *out, const char *text);

/* Writes the cells, which end with NULL, as one line of standard output. */
void csv_print_row(const char *const *cells);
