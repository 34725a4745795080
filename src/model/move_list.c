#include "model/move_list.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define SEPARATORS " \t,;\""

/* Where every move is one character, the separators may be left out. */
static size_t move_length(const GameRules *rules, const char *text)
{
    gboolean is_one_character = game_find_move(rules, (char[]){*text, '\0'}) != MOVE_NONE;
    for (int move = 0; move < rules->n_move_names; move++)
        is_one_character &= !rules->move_names[move][1];
    return is_one_character ? 1 : strcspn(text, SEPARATORS);
}

/* People copy the `position=` of a `turn` line, which marks the cells with X, O and dots. */
static gboolean looks_like_position(const char *text)
{
    return g_regex_match_simple("^position=|^[XO./]{9}", text, 0, 0);
}

gboolean move_list_play(Board *board, const char *list, GError **error)
{
    const GameRules *rules = board->rules;
    g_autoptr(GString) plain = g_string_new(list);
    g_string_replace(plain, "\u00a0", " ", 0);
    for (const char *text = plain->str; *(text += strspn(text, SEPARATORS));) {
        g_autofree char *name = g_strndup(text, move_length(rules, text));
        text += strlen(name);
        const char *refusal = board_try(board, name);
        if (!refusal)
            continue;
        g_autofree char *quoted = text_quote(name, -1);
        if (looks_like_position(name))
            return fail(error, "%s looks like a position: give the moves that led to it instead",
                        quoted);
        if (game_find_move(rules, name) == MOVE_NONE)
            return fail(error, "move %d, %s, is not a move of %s: a move is %s", board->n_moves + 1,
                        quoted, rules->name, rules->move_help);
        return fail(error, "move %d, %s, is not legal in %s: %s", board->n_moves + 1, quoted,
                    rules->name, refusal);
    }
    return TRUE;
}
