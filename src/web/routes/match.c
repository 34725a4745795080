/* /matches/ID, with its replay and its review. */
#include "ai/review.h"
#include "base/table.h"
#include "base/text.h"
#include "games/board_text.h"
#include "model/move_notes.h"
#include "web/match_json.h"
#include "web/routes/routes.h"

static Match *find_named(RouteContext *context, GError **error)
{
    guint64 id = 0;
    if (text_to_number(context->path_argument, 0, G_MAXINT64, &id, NULL))
        return web_state_find_match(context->state, id, error);
    g_autofree char *quoted = text_quote(context->path_argument, -1);
    http_fail(error, HTTP_ERROR_NOT_FOUND, "there is no match %s: an id is a number", quoted);
    return NULL;
}

gboolean route_match(RouteContext *context, GError **error)
{
    g_autoptr(Match) match = find_named(context, error);
    if (!match)
        return FALSE;
    if (route_wants_text(context))
        match_text_append(context->reply->body, match);
    else
        match_put_json(route_json(context), match, web_state_is_live(context->state, match));
    return TRUE;
}

static void append_replay_text(GString *out, const Match *match)
{
    g_autofree MoveNotes *notes = match_read_notes(match);
    for (int ply = 0; ply < match->board.n_moves; ply++) {
        Board board = board_rewound(&match->board, ply + 1);
        g_autofree char *note = move_note_text(notes->by_ply[ply]);
        g_string_append_printf(out, "%d. %s plays %s%s%s\n\n%s\n", ply + 1,
                               match->names[seat_at_ply(ply)], board_move_name(&board, ply),
                               note ? " after " : "", note ?: "", board_text(&board, "  ").text);
    }
    match_text_append(out, match);
}

gboolean route_replay(RouteContext *context, GError **error)
{
    g_autoptr(Match) match = find_named(context, error);
    if (!match)
        return FALSE;
    if (route_wants_text(context)) {
        append_replay_text(context->reply->body, match);
        return TRUE;
    }
    JsonWriter *json = route_json(context);
    json_open_object(json, "match");
    match_put_json(json, match, web_state_is_live(context->state, match));
    json_close(json);
    json_open_array(json, "frames");
    for (int n_moves = 0; n_moves <= match->board.n_moves; n_moves++) {
        Board board = board_rewound(&match->board, n_moves);
        json_open_object(json, NULL);
        board_put_json(json, &board);
        json_close(json);
    }
    json_close(json);
    return TRUE;
}

static void append_review_text(GString *out, const Match *match, const Review *review)
{
    g_autoptr(Table) table = table_new(">#", "player", "move", "value", "comment", NULL);
    for (int ply = 0; ply < match->board.n_moves; ply++) {
        g_autofree char *comment = review_describe_move(review, ply);
        table_add(table, "%d", ply + 1);
        table_add(table, "%s", match->names[seat_at_ply(ply)]);
        table_add(table, "%s", board_move_name(&match->board, ply));
        table_add(table, "%s", value_name(review->moves[ply].value));
        table_add(table, "%s", comment ? comment : "");
    }
    table_render(table, out);
    g_autofree char *summary = review_summary(review);
    g_string_append_printf(out, "\nMatch %" G_GUINT64_FORMAT ": %s\n", match->id, summary);
}

static void put_reviewed_move(JsonWriter *json, const Review *review, int ply)
{
    const ReviewedMove *move = &review->moves[ply];
    g_autofree char *comment = review_describe_move(review, ply);
    json_open_object(json, NULL);
    json_put_int(json, "ply", ply);
    json_put_text(json, "seat", seat_name(seat_at_ply(ply)));
    json_put_text(json, "move", board_move_name(&review->board, ply));
    json_put_text(json, "value", value_name(move->value));
    json_put_text(json, "best_value", value_name(move->best));
    json_open_array(json, "better");
    for (int i = 0; i < move->n_better; i++)
        json_put_text(json, NULL, review->board.rules->move_names[move->better[i]]);
    json_close(json);
    json_put_text(json, "text", comment);
    json_close(json);
}

static void put_review(JsonWriter *json, const Match *match, const Review *review)
{
    g_autofree char *summary = review_summary(review);
    json_put_int(json, "id", (gint64)match->id);
    json_put_text(json, "game", match->board.rules->name);
    json_put_text(json, "summary", summary);
    if (review->deciding_ply == REVIEW_NO_MISTAKE)
        json_put_null(json, "deciding_ply");
    else
        json_put_int(json, "deciding_ply", review->deciding_ply);
    json_open_array(json, "moves");
    for (int ply = 0; ply < match->board.n_moves; ply++)
        put_reviewed_move(json, review, ply);
    json_close(json);
}

gboolean route_review(RouteContext *context, GError **error)
{
    g_autoptr(Match) match = find_named(context, error);
    if (!match)
        return FALSE;
    if (!match->board.rules->is_solved)
        return http_fail(error, HTTP_ERROR_NOT_SOLVED,
                         "%s is not a solved game, so its matches have no review",
                         match->board.rules->name);
    Review review;
    review_match(context->state->solver, match, &review);
    if (route_wants_text(context))
        append_review_text(context->reply->body, match, &review);
    else
        put_review(route_json(context), match, &review);
    return TRUE;
}
