#include "bots/arena/openings.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/text_file.h"

#include <string.h>

/* With those that a spreadsheet puts between and around its cells. */
#define SEPARATORS " \t,;\""

static gboolean play_move(Board *board, const char *name, GError **error)
{
    const GameRules *rules = board->rules;
    Move move = game_find_move(rules, name);
    const char *refusal = board_refusal(board, move);
    if (!refusal) {
        board_play(board, move);
        return TRUE;
    }
    g_autofree char *quoted = text_quote(name, -1);
    if (move == MOVE_NONE)
        return fail(error,
                    "%s is not a move of %s, whose moves are %s to %s; put spaces between moves, "
                    "and # before a title or a comment",
                    quoted, rules->name, rules->move_names[0],
                    rules->move_names[rules->n_move_names - 1]);
    return fail(error, "move %d, %s, cannot be played: %s", board->n_moves + 1, quoted, refusal);
}

/* Where every move is one character, collections of openings leave the spaces out. */
static gboolean is_run_of_moves(const GameRules *rules, const char *word)
{
    for (int move = 0; move < rules->n_move_names; move++) {
        if (rules->move_names[move][1])
            return FALSE;
    }
    while (*word && game_find_move(rules, (char[]){*word, '\0'}) != MOVE_NONE)
        word++;
    return !*word;
}

static gboolean play_word(Board *board, const char *word, GError **error)
{
    if (!is_run_of_moves(board->rules, word))
        return play_move(board, word, error);
    while (*word && play_move(board, (char[]){*word, '\0'}, error))
        word++;
    return !*word;
}

static gboolean read_line(char *line, Board *board, GError **error)
{
    line[strcspn(line, "#")] = '\0';
    for (const char *word; (word = strsep(&line, SEPARATORS));) {
        if (*word && !play_word(board, word, error))
            return FALSE;
    }
    return board->outcome == OUTCOME_OPEN ||
           fail(error, "this opening ends the match, and leaves the bots nothing to play");
}

GPtrArray *openings_read(const char *path, const GameRules *rules, GError **error)
{
    g_autofree char *text =
        text_file_read_as(path, &(TextFileKind){.max_bytes = LIMIT_ARENA_OPENINGS_BYTES}, error);
    if (!text)
        return NULL;
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GPtrArray) openings = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree char *shown = text_readable(path);
    char *rest = text;
    for (guint number = 1; rest; number++) {
        g_string_assign(plain, strsep(&rest, "\n"));
        g_string_replace(plain, "\u00a0", " ", 0);
        Board board = board_start(rules);
        if (!read_line(plain->str, &board, error)) {
            g_prefix_error(error, "%s:%u: ", shown, number);
            return NULL;
        }
        if (board.n_moves > 0)
            g_ptr_array_add(openings, g_bytes_new(board.moves, board.n_moves * sizeof(Move)));
    }
    if (openings->len > 0)
        return g_steal_pointer(&openings);
    fail(error, "%s has no openings: write one a line, as moves with spaces between", shown);
    return NULL;
}

Board openings_board(const GPtrArray *openings, guint index, const GameRules *rules)
{
    size_t size = 0;
    const Move *moves = g_bytes_get_data(openings->pdata[index], &size);
    Board board = board_start(rules);
    for (size_t ply = 0; ply < size / sizeof(Move); ply++)
        board_play(&board, moves[ply]);
    return board;
}
