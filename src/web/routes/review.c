/* /matches/ID/review. */
#include "base/table.h"
#include "web/routes/routes.h"

#define SCORE_DECIMALS 3

static void append_review_text(GString *out, guint64 id, const Review *review)
{
    g_autoptr(Table) table = table_new(">#", "player", "move", "value", "comment", NULL);
    for (int ply = 0; ply < review->board.n_moves; ply++) {
        const ReviewedMove *move = &review->moves[ply];
        g_autofree char *comment = review_describe_move(review, ply);
        table_add(table, "%d", ply + 1);
        table_add(table, "%s", review->names[seat_at_ply(ply)]);
        table_add(table, "%s", board_move_name(&review->board, ply));
        if (move->value == VALUE_UNKNOWN)
            table_add(table, "%.0f%%", 100 * move->score);
        else
            table_add(table, "%s", value_name(move->value));
        table_add(table, "%s", comment ? comment : "");
    }
    table_render(table, out);
    if (!review->is_exact)
        g_string_append(out, "\nA percentage is an estimate of the player's chances.");
    g_autofree char *summary = review_summary(review);
    g_string_append_printf(out, "\nMatch %" G_GUINT64_FORMAT ": %s\n", id, summary);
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
    json_put_real(json, "score", move->score, SCORE_DECIMALS);
    json_put_real(json, "best_score", MAX(move->best_score, move->score), SCORE_DECIMALS);
    json_open_array(json, "better");
    for (int i = 0; i < move->n_better; i++)
        json_put_text(json, NULL, review->board.rules->move_names[move->better[i]]);
    json_close(json);
    json_put_text(json, "text", comment);
    json_close(json);
}

static void put_review(JsonWriter *json, guint64 id, const Review *review)
{
    g_autofree char *summary = review_summary(review);
    json_put_int(json, "id", (gint64)id);
    json_put_text(json, "game", review->board.rules->name);
    json_put_bool(json, "exact", review->is_exact);
    json_put_text(json, "summary", summary);
    if (review->deciding_ply == REVIEW_NO_MISTAKE)
        json_put_null(json, "deciding_ply");
    else
        json_put_int(json, "deciding_ply", review->deciding_ply);
    json_open_array(json, "moves");
    for (int ply = 0; ply < review->board.n_moves; ply++)
        put_reviewed_move(json, review, ply);
    json_close(json);
}

gboolean route_review(RouteContext *context, GError **error)
{
    g_autoptr(Match) match = route_find_match(context, error);
    const Review *review = NULL;
    if (!match || !reviews_get(context->state->reviews, match, &review, error))
        return FALSE;
    if (!review)
        context->reply->is_postponed = TRUE;
    else if (route_wants_text(context))
        append_review_text(context->reply->body, match->id, review);
    else
        put_review(route_json(context), match->id, review);
    return TRUE;
}
