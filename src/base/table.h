/* Aligned columns of ASCII text, for terminals. */
#pragma once

#include <glib.h>

typedef struct Table Table;

/* The headings end with NULL. One that starts with ">" aligns its column to the right. */
Table *table_new_from_list(const char *const *headings);
#define table_new(...) table_new_from_list((const char *const[]){__VA_ARGS__})
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Fills the next cell; rows wrap by themselves. */
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

void table_render(const Table *table, GString *out);
void table_print(const Table *table);
