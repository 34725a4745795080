/* /matches/ID, with its replay. */
#include "base/text.h"
#include "games/board_text.h"
#include "model/move_notes.h"
#include "web/match_json.h"
#include "web/routes/routes.h"

Match *route_find_match(RouteContext *context, GError **error)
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
    g_autoptr(Match) match = route_find_match(context, error);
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
    g_autoptr(Match) match = route_find_match(context, error);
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
