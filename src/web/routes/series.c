/* /players/NAME/series: what each connection of a lab client came to. */
#include "base/time_text.h"
#include "store/lab_series.h"
#include "web/routes/list.h"

static GPtrArray *fetch(WebState *state, const Query *query, guint most, GError **error)
{
    return reader_lab_series(state->reader, query->player, query->before, most, error);
}

static char *cursor_after(const void *series)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT, ((const LabSeries *)series)->id);
}

static void put_series(const RouteContext *context, const void *item, JsonWriter *json)
{
    const LabSeries *series = item;
    json_put_text(json, "started_at", time_text(series->started_at_ms).text);
    tally_put_json(json, &series->tally);
    json_put_text(json, "dialect", series->dialect);
    json_put_text(json, "ending", ending_name(series->ending));
    json_put_bool(json, "complete", series->complete);
    json_put_text(json, "detail", series->detail);
    json_put_text(json, "ended_at", series->ending ? time_text(series->ended_at_ms).text : NULL);
    json_put_bool(json, "registered", series->registered);
    json_put_int(json, "repeats", (gint64)series->repeats);
}

static void fill_row(const RouteContext *context, const void *item, RowWriter *row)
{
    const LabSeries *series = item;
    row_add(row, time_text(series->started_at_ms).text);
    row_add_tally(row, &series->tally);
    row_add(row, series->dialect);
    row_add(row, ending_name(series->ending));
    row_add(row, series->complete ? "true" : "false");
    row_add(row, series->detail);
    row_add(row, series->ending ? time_text(series->ended_at_ms).text : NULL);
    row_add(row, series->registered ? "true" : "false");
    row_add_number(row, (gint64)series->repeats);
}

static void append_text(GString *out, const GPtrArray *list)
{
    g_autoptr(Table) table =
        table_new("started", TALLY_COLUMNS, "dialect", "ending", "complete", NULL);
    g_autoptr(GString) details = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const LabSeries *series = list->pdata[i];
        g_autofree char *started = g_strdup_printf("%.19sZ", time_text(series->started_at_ms).text);
        table_add(table, "%s", started);
        row_add_tally(&(RowWriter){.table = table}, &series->tally);
        table_add(table, "%s", series->dialect);
        table_add(table, "%s", ending_name(series->ending) ?: "still connected");
        table_add(table, "%s", series->complete ? "yes" : "no");
        if (series->repeats > 1)
            g_string_append_printf(details,
                                   "\n%s: this row stands for %" G_GUINT64_FORMAT " series\n",
                                   started, series->repeats);
        if (series->detail)
            g_string_append_printf(details, "\n%s: %s\n", started, series->detail);
    }
    table_render(table, out);
    g_string_append(out, details->str);
}

gboolean route_series(RouteContext *context, GError **error)
{
    static const char *const columns[] = {"started_at", TALLY_COLUMNS, "dialect",  "ending",
                                          "complete",   "detail",      "ended_at", "registered",
                                          "repeats",    NULL};
    static const ListSpec spec = {.key = "series",
                                  .cursor = "before",
                                  .columns = columns,
                                  .fetch = fetch,
                                  .cursor_after = cursor_after,
                                  .put_json = put_series,
                                  .fill_row = fill_row,
                                  .append_text = append_text};
    g_autofree PlayerRecord *player = route_find_player(context, error);
    if (!player)
        return FALSE;
    g_strlcpy(context->query.player, player->name, sizeof context->query.player);
    return list_answer(context, &spec, error);
}
