/* /matches: the list of live and finished matches. */
#include "games/board_text.h"
#include "model/match_words.h"
#include "model/move_notes.h"
#include "web/match_json.h"
#include "web/routes/list.h"

void match_text_append(GString *out, const Match *match)
{
    g_autofree char *state = match_describe(match);
    g_string_append_printf(out, "Match %" G_GUINT64_FORMAT ", %s: %s (X) against %s (O)\n\n%s\n",
                           match->id, match->board.rules->name, match->names[SEAT_FIRST],
                           match->names[SEAT_SECOND], board_text(&match->board, "  ").text);
    g_string_append_printf(
        out, "%s%s\n", state,
        match->provisional ? " (the board is a guess: cells may count from 0 or from 1)" : "");
    if (match->detail)
        g_string_append_printf(out, "%s\n", match->detail);
}

static int last_ended_first(gconstpointer one, gconstpointer other)
{
    gint64 a = (*(Match *const *)one)->ended_at_ms;
    gint64 b = (*(Match *const *)other)->ended_at_ms;
    return (a < b) - (a > b);
}

static gboolean has_id(gconstpointer match, gconstpointer id)
{
    return ((const Match *)match)->id == *(const guint64 *)id;
}

/* Results reach the disk in order, so those that are not there yet ended after all that are. */
static GPtrArray *fetch_by_end(WebState *state, MatchFilter filter, guint most, GError **error)
{
    guint64 cursor = filter.before_id;
    filter.before_id = 0;
    g_autoptr(GPtrArray) matches = match_table_list(state->unrecorded, &filter, G_MAXUINT);
    g_ptr_array_sort(matches, last_ended_first);
    guint at = 0;
    if (g_ptr_array_find_with_equal_func(matches, &cursor, has_id, &at)) {
        g_ptr_array_remove_range(matches, 0, at + 1);
    } else if (cursor) {
        g_ptr_array_set_size(matches, 0);
        filter.before_id = cursor;
    }
    g_autoptr(GPtrArray) stored = reader_matches(state->reader, &filter, most, error);
    if (!stored)
        return NULL;
    for (guint i = 0; i < stored->len; i++) {
        const Match *match = stored->pdata[i];
        if (!match_table_find(state->unrecorded, match->id))
            g_ptr_array_add(matches, match_copy(match));
    }
    g_ptr_array_set_size(matches, (int)MIN(matches->len, most));
    return g_steal_pointer(&matches);
}

static GPtrArray *fetch(WebState *state, const Query *query, guint most, GError **error)
{
    MatchFilter filter = query_filter(query);
    filter.hides_banned = query->format != FORMAT_CSV; /* An export is whole. */
    if (filter.last_ended_first)
        return fetch_by_end(state, filter, most, error);
    if (query->state == STATE_LIVE)
        return match_table_list(state->live, &filter, most);
    GPtrArray *matches = reader_matches(state->reader, &filter, most, error);
    if (matches)
        match_table_merge_into(state->unrecorded, &filter, most, matches);
    if (matches && query->state == STATE_ANY)
        match_table_merge_into(state->live, &filter, most, matches);
    return matches;
}

static char *cursor_after(const void *match)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT, ((const Match *)match)->id);
}

static gboolean is_shown_live(const RouteContext *context, const Match *match)
{
    return context->query.state != STATE_FINISHED && !context->query.last_ended_first &&
           web_state_is_live(context->state, match);
}

static void put_match(const RouteContext *context, const void *match, JsonWriter *json)
{
    match_put_json(json, match, is_shown_live(context, match));
}

static void fill_row(const RouteContext *context, const void *item, RowWriter *row)
{
    const Match *match = item;
    g_autofree char *moves = match_moves_text(match);
    row_add_number(row, (gint64)match->id);
    row_add(row, match->board.rules->name);
    row_add(row, match_state_name(is_shown_live(context, match)));
    row_add(row, match->names[SEAT_FIRST]);
    row_add(row, match->names[SEAT_SECOND]);
    row_add(row, match->winner == SEAT_NONE ? NULL : seat_name(match->winner));
    row_add(row, reason_name(match->reason));
    row_add(row, moves);
    row_add(row, time_text(match->started_at_ms).text);
    row_add(row, match->reason == REASON_NONE ? NULL : time_text(match->ended_at_ms).text);
    row_add(row, match->detail);
    row_add(row, match->winner == SEAT_NONE ? NULL : match->names[match->winner]);
    g_autofree char *times = match_times_text(match);
    g_autofree char *comments = match_comments_text(match);
    row_add(row, times);
    row_add(row, comments);
    row_add(row, match->tournament.name);
    if (*match->tournament.name)
        row_add_number(row, match->tournament.round);
    else
        row_add(row, NULL);
}

static void append_text(GString *out, const GPtrArray *matches)
{
    g_autoptr(Table) table =
        table_new(">id", "game", "first", "second", ">moves", "started", "state", NULL);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        g_autofree char *state = match_describe(match);
        table_add(table, "%" G_GUINT64_FORMAT, match->id);
        table_add(table, "%s", match->board.rules->name);
        table_add(table, "%s", match->names[SEAT_FIRST]);
        table_add(table, "%s", match->names[SEAT_SECOND]);
        table_add(table, "%d", match->board.n_moves);
        table_add(table, "%.19sZ", time_text(match->started_at_ms).text);
        table_add(table, "%s", state);
    }
    table_render(table, out);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        if (match_turn(match) != SEAT_NONE)
            match_text_append(g_string_append_c(out, '\n'), match);
        else if (match->detail)
            g_string_append_printf(out, "\nMatch %" G_GUINT64_FORMAT ": %s\n", match->id,
                                   match->detail);
    }
}

gboolean route_matches(RouteContext *context, GError **error)
{
    static const char *const columns[] = {
        "id",       "game",     "state",      "first",    "second", "winner",
        "reason",   "moves",    "started_at", "ended_at", "detail", "winner_name",
        "times_ms", "comments", "tournament", "round",    NULL};
    static const ListSpec spec = {.path = "/matches",
                                  .key = "matches",
                                  .cursor = "before",
                                  .columns = columns,
                                  .fetch = fetch,
                                  .cursor_after = cursor_after,
                                  .put_json = put_match,
                                  .fill_row = fill_row,
                                  .append_text = append_text};
    return list_answer(context, &spec, error);
}
