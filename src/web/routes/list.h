/* What every list shares: pages by keyset as JSON or text, and the whole of it as CSV. */
#pragma once

#include "base/table.h"
#include "web/routes/routes.h"

/* Writes cells to the table if there is one, and otherwise to the CSV. */
typedef struct {
    Table *table;
    GString *csv;
} RowWriter;

/* Fills the row's next cell. NULL leaves it empty. */
void row_add(RowWriter *row, const char *text);
void row_add_number(RowWriter *row, gint64 number);
#define TALLY_COLUMNS ">played", ">wins", ">losses", ">ties"
void row_add_tally(RowWriter *row, const Tally *tally);

typedef struct {
    const char *path;           /* NULL where it holds a name. */
    const char *key;            /* Of the JSON array. */
    const char *cursor;         /* The parameter that says where a page starts. */
    const char *const *columns; /* Ends with NULL. Marked as for a Table. */
    GPtrArray *(*fetch)(WebState *state, const Query *query, guint most, GError **error);
    char *(*cursor_after)(const void *item);
    /* Adds the members of the item's object. */
    void (*put_json)(const RouteContext *context, const void *item, JsonWriter *json);
    void (*fill_row)(const RouteContext *context, const void *item, RowWriter *row);
    /* Optional, where the columns are too many for a terminal. */
    void (*append_text)(GString *out, const GPtrArray *items);
} ListSpec;

gboolean list_answer(RouteContext *context, const ListSpec *spec, GError **error);
