#include "tui/activities/stored_match.h"

#include "base/error.h"
#include "base/text.h"
#include "games/registry.h"
#include "model/move_notes.h"

static const char *text_of(JsonObject *object, const char *key)
{
    return json_string_or(json_object_get_member(object, key), "");
}

static gboolean read_board(JsonObject *object, Board *board, GError **error)
{
    JsonNode *moves = json_object_get_member(object, "moves");
    if (!moves || !JSON_NODE_HOLDS_ARRAY(moves))
        return fail(error, "the server's answer is not a match: it has no list of moves");
    const GameRules *rules = games_find(text_of(object, "game"));
    if (!rules) {
        g_autofree char *quoted = text_quote(text_of(object, "game"), -1);
        return fail(error, "this version of noughts does not know the game %s", quoted);
    }
    *board = board_start(rules);
    JsonArray *list = json_node_get_array(moves);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        const char *refusal = board_try(board, json_string_or(json_array_get_element(list, i), ""));
        if (refusal)
            return fail(error, "move %u of that match is not legal: %s", i + 1, refusal);
    }
    return TRUE;
}

static void read_notes(JsonObject *object, Match *match)
{
    JsonNode *notes = json_object_get_member(object, "move_notes");
    JsonArray *list = notes && JSON_NODE_HOLDS_ARRAY(notes) ? json_node_get_array(notes) : NULL;
    for (guint i = 0; list && i < MIN(json_array_get_length(list), match->board.n_moves); i++) {
        JsonNode *item = json_array_get_element(list, i);
        JsonObject *note = JSON_NODE_HOLDS_OBJECT(item) ? json_node_get_object(item) : NULL;
        JsonNode *time = note ? json_object_get_member(note, "time_ms") : NULL;
        if (time && JSON_NODE_HOLDS_VALUE(time))
            match_add_note(match, (int)i,
                           (MoveNote){json_node_get_int(time), text_of(note, "comment")});
    }
}

gboolean stored_match_read(JsonObject *object, Match *match, GError **error)
{
    *match = (Match){.winner = SEAT_NONE};
    if (!read_board(object, &match->board, error))
        return FALSE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        g_autofree char *name = text_escape(text_of(object, seat_name(seat)), -1);
        g_strlcpy(match->names[seat], name, NAME_SIZE);
    }
    if (reason_from_name(text_of(object, "reason"), &match->reason))
        seat_from_name(text_of(object, "winner"), &match->winner);
    read_notes(object, match);
    return TRUE;
}
