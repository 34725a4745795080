#include "bots/arena/openings.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/text_file.h"
#include "model/move_list.h"

#include <string.h>

static gboolean read_line(char *line, Board *board, GError **error)
{
    line[strcspn(line, "#")] = '\0';
    g_autoptr(GError) cause = NULL;
    if (!move_list_play(board, line, &cause))
        return fail(
            error, "%s%s", cause->message,
            board->n_moves ? "" : "; put spaces between moves, and # before a title or a comment");
    return board->outcome == OUTCOME_OPEN ||
           fail(error, "this opening ends the match, and leaves the bots nothing to play");
}

GPtrArray *openings_read(const char *path, const GameRules *rules, GError **error)
{
    g_autofree char *text =
        text_file_read_as(path, &(TextFileKind){.max_bytes = LIMIT_ARENA_OPENINGS_BYTES}, error);
    if (!text)
        return NULL;
    g_autoptr(GPtrArray) openings = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree char *shown = text_readable(path);
    char *rest = text;
    for (guint number = 1; rest; number++) {
        Board board = board_start(rules);
        if (!read_line(strsep(&rest, "\n"), &board, error)) {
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
