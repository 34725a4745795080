#include "web/routes/list.h"

#include <string.h>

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

void row_add(Row *row, const char *text)
{
    if (row->table) {
        table_add(row->table, "%s", text ? text : "");
        return;
    }
    csv_append_cell(row->csv, text ? text : "");
    g_string_append_c(row->csv, ',');
}

void row_add_number(Row *row, gint64 number)
{
    if (row->table)
        table_add(row->table, "%" G_GINT64_FORMAT, number);
    else
        g_string_append_printf(row->csv, "%" G_GINT64_FORMAT ",", number);
}

static void end_csv_line(GString *csv)
{
    g_string_append(g_string_truncate(csv, csv->len - 1), "\r\n");
}

typedef struct {
    HttpStream stream;
    Site *site;
    const ListKind *kind;
    Query query; /* Its cursor moves on with each piece. */
    gboolean has_headings;
} Download;

static gboolean next_csv_piece(HttpStream *stream, GString *piece, GError **error)
{
    Download *download = (Download *)stream;
    const ListKind *kind = download->kind;
    Row row = {.csv = piece};
    if (!download->has_headings) {
        for (const char *const *column = kind->columns; *column; column++)
            row_add(&row, *column + (**column == '>'));
        end_csv_line(piece);
        download->has_headings = TRUE;
    }
    site_collect_mail(download->site);
    g_autoptr(GPtrArray) items =
        kind->fetch(download->site, &download->query, LIMIT_CSV_PIECE_ROWS, error);
    if (!items)
        return FALSE;
    for (guint i = 0; i < items->len; i++) {
        kind->fill_row(download->site, &download->query, items->pdata[i], &row);
        end_csv_line(piece);
    }
    if (items->len > 0) {
        g_autofree char *cursor = kind->cursor_after(items->pdata[items->len - 1]);
        query_set(&download->query, kind->cursor, cursor);
    }
    return TRUE;
}

static void free_download(HttpStream *stream)
{
    g_free(stream);
}

static void start_download(Call *call, const ListKind *kind)
{
    Download *download = g_new(Download, 1);
    *download = (Download){.stream = {.next = next_csv_piece, .free = free_download},
                           .site = call->site,
                           .kind = kind,
                           .query = call->query};
    call->reply->stream = &download->stream;
    call->reply->content_type = "text/csv; charset=utf-8";
    call->reply->csv_name = kind->path + strlen("/");
}

static void append_text(Call *call, const ListKind *kind, const GPtrArray *items, const char *next)
{
    GString *out = call->reply->body;
    if (items->len == 0) {
        g_string_append_printf(out, "No %s.\n", kind->key);
    } else if (kind->append_text) {
        kind->append_text(items, out);
    } else {
        g_autoptr(Table) table = table_new_from_list(kind->columns);
        for (guint i = 0; i < items->len; i++)
            kind->fill_row(call->site, &call->query, items->pdata[i], &(Row){.table = table});
        table_render(table, out);
    }
    if (next)
        g_string_append_printf(out, "\nMore: %s\n", next);
}

static void put_page(Call *call, const ListKind *kind, const GPtrArray *items, const char *next)
{
    JsonWriter *json = call_json(call);
    json_open_array(json, kind->key);
    for (guint i = 0; i < items->len; i++) {
        json_open_object(json, NULL);
        kind->put_json(call->site, &call->query, items->pdata[i], json);
        json_close(json);
    }
    json_close(json);
    json_put_text(json, "next", next);
}

gboolean list_answer(Call *call, const ListKind *kind, GError **error)
{
    /* For CSV too, so that a store that cannot be read is an error, and not a short file. */
    guint limit = call->query.limit;
    g_autoptr(GPtrArray) items = kind->fetch(call->site, &call->query, limit + 1, error);
    if (!items)
        return FALSE;
    if (call->query.format == FORMAT_CSV) {
        start_download(call, kind);
        return TRUE;
    }
    g_autofree char *next = NULL;
    if (items->len > limit) {
        g_ptr_array_set_size(items, (int)limit);
        g_autofree char *cursor = kind->cursor_after(items->pdata[limit - 1]);
        g_autofree char *query = query_text_with(call->request->query, kind->cursor, cursor);
        next = g_strconcat(kind->path, "?", query, NULL);
    }
    if (call_wants_text(call))
        append_text(call, kind, items, next);
    else
        put_page(call, kind, items, next);
    return TRUE;
}
