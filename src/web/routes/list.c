#include "web/routes/list.h"

#include "base/csv_table.h"

#include <string.h>

void row_add(RowWriter *row, const char *text)
{
    if (row->table) {
        table_add(row->table, "%s", text ? text : "");
        return;
    }
    csv_append_cell(row->csv, text ? text : "");
    g_string_append_c(row->csv, ',');
}

void row_add_number(RowWriter *row, gint64 number)
{
    if (row->table)
        table_add(row->table, "%" G_GINT64_FORMAT, number);
    else
        g_string_append_printf(row->csv, "%" G_GINT64_FORMAT ",", number);
}

void row_add_tally(RowWriter *row, const Tally *tally)
{
    row_add_number(row, (gint64)tally->played);
    row_add_number(row, (gint64)tally->wins);
    row_add_number(row, (gint64)tally->losses);
    row_add_number(row, (gint64)tally->ties);
}

static void end_csv_line(GString *csv)
{
    g_string_append(g_string_truncate(csv, csv->len - 1), "\r\n");
}

typedef struct {
    HttpStream stream;
    const ListSpec *spec;
    RouteContext context; /* Only its state and its query, whose cursor moves with each piece. */
    gboolean has_headings;
} CsvDownload;

static gboolean next_csv_piece(HttpStream *stream, GString *piece, GError **error)
{
    CsvDownload *download = (CsvDownload *)stream;
    RouteContext *context = &download->context;
    const ListSpec *spec = download->spec;
    RowWriter row = {.csv = piece};
    if (!download->has_headings) {
        for (const char *const *column = spec->columns; *column; column++)
            row_add(&row, *column + (**column == '>'));
        end_csv_line(piece);
        download->has_headings = TRUE;
    }
    web_state_refresh(context->state);
    g_autoptr(GPtrArray) items =
        spec->fetch(context->state, &context->query, LIMIT_CSV_PIECE_ROWS, error);
    if (!items)
        return FALSE;
    for (guint i = 0; i < items->len; i++) {
        spec->fill_row(context, items->pdata[i], &row);
        end_csv_line(piece);
    }
    if (items->len > 0) {
        g_autofree char *cursor = spec->cursor_after(items->pdata[items->len - 1]);
        query_set(&context->query, spec->cursor, cursor);
    }
    return TRUE;
}

static void free_download(HttpStream *stream)
{
    g_free(stream);
}

static void start_download(RouteContext *context, const ListSpec *spec)
{
    CsvDownload *download = g_new(CsvDownload, 1);
    *download = (CsvDownload){.stream = {.next = next_csv_piece, .free = free_download},
                              .spec = spec,
                              .context = {.state = context->state, .query = context->query}};
    context->reply->stream = &download->stream;
    context->reply->content_type = "text/csv; charset=utf-8";
    context->reply->csv_name = spec->path ? spec->path + strlen("/") : spec->key;
}

static void append_text(RouteContext *context, const ListSpec *spec, const GPtrArray *items,
                        const char *next)
{
    GString *out = context->reply->body;
    if (items->len == 0) {
        g_string_append_printf(out, "No %s.\n", spec->key);
    } else if (spec->append_text) {
        spec->append_text(out, items);
    } else {
        g_autoptr(Table) table = table_new_from_list(spec->columns);
        for (guint i = 0; i < items->len; i++)
            spec->fill_row(context, items->pdata[i], &(RowWriter){.table = table});
        table_render(table, out);
    }
    if (next)
        g_string_append_printf(out, "\nMore: %s\n", next);
}

static void put_page(RouteContext *context, const ListSpec *spec, const GPtrArray *items,
                     const char *next)
{
    JsonWriter *json = route_json(context);
    json_open_array(json, spec->key);
    for (guint i = 0; i < items->len; i++) {
        json_open_object(json, NULL);
        spec->put_json(context, items->pdata[i], json);
        json_close(json);
    }
    json_close(json);
    json_put_text(json, "next", next);
}

gboolean list_answer(RouteContext *context, const ListSpec *spec, GError **error)
{
    /* For CSV too, so that a store that cannot be read is an error, and not a short file. */
    guint limit = context->query.limit;
    g_autoptr(GPtrArray) items = spec->fetch(context->state, &context->query, limit + 1, error);
    if (!items)
        return FALSE;
    if (context->query.format == FORMAT_CSV) {
        start_download(context, spec);
        return TRUE;
    }
    g_autofree char *next = NULL;
    if (items->len > limit) {
        g_ptr_array_set_size(items, (int)limit);
        g_autofree char *cursor = spec->cursor_after(items->pdata[limit - 1]);
        g_autofree char *query = query_text_with(context->request->query, spec->cursor, cursor);
        next = g_strconcat(spec->path ?: context->request->path, "?", query, NULL);
    }
    if (route_wants_text(context))
        append_text(context, spec, items, next);
    else
        put_page(context, spec, items, next);
    return TRUE;
}
