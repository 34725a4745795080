#include "base/table.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    int width;
    gboolean right_aligned;
} TableColumn;

struct Table {
    GArray *columns;
    GPtrArray *cells; /* Row by row, headings first. */
};

Table *table_new_from_list(const char *const *headings)
{
    Table *table = g_new0(Table, 1);
    table->columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    table->cells = g_ptr_array_new_with_free_func(g_free);
    for (; *headings; headings++) {
        TableColumn column = {.right_aligned = **headings == '>'};
        g_array_append_val(table->columns, column);
        table_add(table, "%s", *headings + column.right_aligned);
    }
    return table;
}

void table_free(Table *table)
{
    g_array_unref(table->columns);
    g_ptr_array_unref(table->cells);
    g_free(table);
}

static TableColumn *column_of(const Table *table, guint cell)
{
    return &g_array_index(table->columns, TableColumn, cell % table->columns->len);
}

void table_add(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    TableColumn *column = column_of(table, table->cells->len);
    column->width = MAX(column->width, (int)strlen(text));
    g_ptr_array_add(table->cells, text);
}

void table_render(const Table *table, GString *out)
{
    for (guint i = 0; i < table->cells->len; i++) {
        const TableColumn *column = column_of(table, i);
        int width = column->right_aligned ? column->width : -column->width;
        g_string_append_printf(out, "%*s  ", width, (const char *)table->cells->pdata[i]);
        if ((i + 1) % table->columns->len != 0)
            continue;
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

void table_print(const Table *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    table_render(table, text);
    fputs(text->str, stdout);
}
