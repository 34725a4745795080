/* What every list shares: pages by keyset as JSON or text, and the whole of it as CSV. */
#pragma once

#include "base/table.h"
#include "web/routes/site.h"

/* Cells go to the table if there is one, and else to the CSV. */
typedef struct {
    Table *table;
    GString *csv;
} Row;

/* Fills the row's next cell. NULL leaves it empty. */
void row_add(Row *row, const char *text);
void row_add_number(Row *row, gint64 number);

typedef struct {
    const char *path;
    const char *key;            /* Of the JSON array. */
    const char *cursor;         /* The parameter that says where a page starts. */
    const char *const *columns; /* Ends with NULL. Marked as for a Table. */
    GPtrArray *(*fetch)(Site *site, const Query *query, guint most, GError **error);
    char *(*cursor_after)(const void *item);
    /* Adds the members of the item's object. */
    void (*put_json)(const Site *site, const Query *query, const void *item, JsonWriter *json);
    void (*fill_row)(const Site *site, const Query *query, const void *item, Row *row);
    /* Optional, where the columns are too many for a terminal. */
    void (*append_text)(const GPtrArray *items, GString *out);
} ListKind;

gboolean list_answer(Call *call, const ListKind *kind, GError **error);

/* Quoted where RFC 4180 needs it, and never a formula to a spreadsheet. */
void csv_append_cell(GString *out, const char *text);
