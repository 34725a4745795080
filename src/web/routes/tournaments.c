/* /tournaments and /tournaments/NAME. */
#include "base/text.h"
#include "store/bans.h"
#include "web/routes/list.h"

/* The banned names, unless this is an export, which is whole. */
static BanList *read_hidden_names(WebState *state, const Query *query, GError **error)
{
    return query->format == FORMAT_CSV ? ban_list_new() : reader_ban_list(state->reader, error);
}

static GPtrArray *fetch(WebState *state, const Query *query, guint most, GError **error)
{
    const char *after = query->after_tournament;
    g_autoptr(BanList) hidden = read_hidden_names(state, query, error);
    GPtrArray *list =
        hidden ? reader_tournaments(state->reader, *after ? after : NULL, most, error) : NULL;
    for (guint i = 0; list && i < list->len; i++) {
        TournamentSummary *summary = list->pdata[i];
        if (ban_list_has_name(hidden, summary->winner))
            g_strlcpy(summary->winner, "(banned)", sizeof summary->winner);
    }
    return list;
}

static char *cursor_after(const void *summary)
{
    return g_strdup(((const TournamentSummary *)summary)->terms.name);
}

static void put_summary(const RouteContext *context, const void *summary, JsonWriter *json)
{
    tournament_summary_put_json(json, summary);
}

static void fill_row(const RouteContext *context, const void *item, RowWriter *row)
{
    const TournamentSummary *summary = item;
    row_add(row, summary->terms.name);
    row_add(row, summary->terms.game->name);
    row_add(row, tournament_format_name(summary->terms.rules.format));
    row_add(row, tournament_state_name(summary->state));
    row_add_number(row, summary->round);
    row_add_number(row, summary->n_rounds);
    row_add(row, summary->winner);
    row_add_number(row, summary->n_entrants);
}

gboolean route_tournaments(RouteContext *context, GError **error)
{
    static const char *const columns[] = {"name",   "game",   "format",   "state", "round",
                                          "rounds", "winner", "entrants", NULL};
    static const ListSpec spec = {.path = "/tournaments",
                                  .key = "tournaments",
                                  .cursor = "after_tournament",
                                  .columns = columns,
                                  .fetch = fetch,
                                  .cursor_after = cursor_after,
                                  .put_json = put_summary,
                                  .fill_row = fill_row,
                                  .append_text = tournament_list_append_text};
    return list_answer(context, &spec, error);
}

static gboolean add_if_paired(gpointer id, gpointer value, gpointer data)
{
    const Match *match = value;
    TournamentReport *report = data;
    PairedMatch paired = {.pairing = match->tournament.pairing, .id = match->id};
    if (match->reason == REASON_NONE &&
        name_equal(match->tournament.name, report->record->terms.name))
        g_array_append_val(report->live, paired);
    return FALSE;
}

/* A banned entrant keeps its place, since the others' results rest on it. The record is cached, so
 * this also gives back a name whose ban has been lifted. */
static gboolean hide_banned(const RouteContext *context, TournamentRecord *record, GError **error)
{
    g_autoptr(BanList) hidden = read_hidden_names(context->state, &context->query, error);
    for (guint i = 0, n_hidden = 0; hidden && i < record->entries->len; i++) {
        char shown[NAME_SIZE];
        g_strlcpy(shown, tournament_record_entry(record, i)->name, sizeof shown);
        if (ban_list_has_name(hidden, shown))
            g_snprintf(shown, sizeof shown, "(banned %u)", ++n_hidden);
        tournament_record_rename(record, i, shown);
    }
    return hidden != NULL;
}

gboolean route_tournament(RouteContext *context, GError **error)
{
    WebState *state = context->state;
    g_autoptr(GError) cause = NULL;
    g_autoptr(TournamentReport) report =
        reader_tournament_report(state->reader, &state->tournament, context->path_argument,
                                 (guint)MIN(context->query.round, G_MAXINT), &cause);
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (!report) {
        g_autofree char *quoted = text_quote(context->path_argument, -1);
        return http_fail(error, HTTP_ERROR_NOT_FOUND,
                         "there is no tournament %s; /tournaments lists them", quoted);
    }
    if (!hide_banned(context, state->tournament.record, error))
        return FALSE;
    if (context->query.format == FORMAT_CSV) {
        context->reply->content_type = "text/csv; charset=utf-8";
        context->reply->csv_name = "standings";
        tournament_append_csv(context->reply->body, report->record);
    } else if (route_wants_text(context)) {
        tournament_report_append_text(context->reply->body, report);
    } else {
        g_tree_foreach(state->live, add_if_paired, report);
        tournament_report_put_json(route_json(context), report);
    }
    return TRUE;
}
