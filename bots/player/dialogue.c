#include "bots/player/dialogue.h"

#include "base/error.h"
#include "proto/line.h"

#include <string.h>

#define MATCH_FIELD " match=%" G_GUINT64_FORMAT

static void exec_tell_start(GString *out, const Match *match, Seat seat)
{
    g_string_append_printf(out, "start" MATCH_FIELD " game=%s seat=%s first=%s second=%s\n",
                           match->id, match->board.rules->name, seat_name(seat),
                           match->names[SEAT_FIRST], match->names[SEAT_SECOND]);
}

static void exec_tell_move(GString *out, const Match *match, int ply)
{
    g_string_append_printf(out, "moved" MATCH_FIELD " ply=%d seat=%s move=%s\n", match->id, ply,
                           seat_name(seat_at_ply(ply)), board_move_name(&match->board, ply));
}

static void exec_tell_end(GString *out, const Match *match, Seat seat)
{
    g_string_append_printf(out, "over" MATCH_FIELD " result=%s winner=%s reason=%s\n", match->id,
                           result_name(match_result_for(match, seat)), seat_name(match->winner),
                           reason_name(match->reason));
}

static void exec_ask(GString *out, const Match *match, gint64 time_ms)
{
    const Board *board = &match->board;
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    g_string_append_printf(out, "turn" MATCH_FIELD " ply=%d position=%s legal=", match->id,
                           board->n_moves, position);
    Move legal[GAME_MAX_MOVES];
    int n_legal = board_legal_moves(board, legal);
    for (int i = 0; i < n_legal; i++) {
        g_string_append(out, i ? "," : "");
        g_string_append(out, board->rules->move_names[legal[i]]);
    }
    g_string_append_printf(out, " time=%" G_GINT64_FORMAT "\n", time_ms);
}

static gboolean is_absent_or(const Line *line, const char *key, guint64 expected)
{
    guint64 number = 0;
    return !line_field(line, key) || (line_number(line, key, &number) && number == expected);
}

static const char *exec_read_answer(char *text, const Match *match, Move *move)
{
    Line line;
    line_parse(text, &line);
    int n_arguments = strcmp(line.word, "move") == 0 ? 1 : 0;
    if (line.n_arguments == n_arguments)
        *move = game_find_move(match->board.rules, n_arguments ? line.arguments[0] : line.word);
    if (line.n_arguments != n_arguments || *move == MOVE_NONE)
        return "that is no move; answer with one from legal=, and print all else to standard error";
    if (!is_absent_or(&line, "match", match->id) ||
        !is_absent_or(&line, "ply", match->board.n_moves))
        return "that is not the current match and ply";
    return board_refusal(&match->board, *move);
}

static gboolean codingame_check_game(const GameRules *rules, GError **error)
{
    return strcmp(rules->name, "tictactoe") == 0 || strcmp(rules->name, "ultimate") == 0 ||
           fail(error, "codingame: bots play tictactoe and ultimate, not %s", rules->name);
}

static void codingame_ask(GString *out, const Match *match, gint64 time_ms)
{
    GameView view;
    board_view(&match->board, &view);
    g_autoptr(GString) legal = g_string_new(NULL);
    int n_legal = 0;
    if (match->board.n_moves == 0)
        g_string_append(out, "-1 -1\n");
    for (int i = 0; i < view.rows * view.columns; i++) {
        gboolean is_legal = view.cells[i].move != MOVE_NONE;
        n_legal += is_legal;
        if (is_legal || view.cells[i].is_last)
            g_string_append_printf(is_legal ? legal : out, "%d %d\n", i / view.columns,
                                   i % view.columns);
    }
    g_string_append_printf(out, "%d\n%s", n_legal, legal->str);
}

static gboolean read_coordinate(char **text, int width, int *coordinate)
{
    *text += strspn(*text, " \t");
    if (!g_ascii_isdigit(**text))
        return FALSE;
    guint64 number = g_ascii_strtoull(*text, text, 10);
    *coordinate = (int)number;
    return number < (guint64)width && (!**text || g_ascii_isspace(**text));
}

static const char *codingame_read_answer(char *text, const Match *match, Move *move)
{
    GameView view;
    board_view(&match->board, &view);
    int row = 0;
    int column = 0;
    if (!read_coordinate(&text, view.rows, &row) || !read_coordinate(&text, view.columns, &column))
        return "that is no row and column of this board, counted from 0";
    *move = view.cells[row * view.columns + column].move;
    return *move == MOVE_NONE ? "that is not one of the legal moves" : NULL;
}

static const Dialogue dialogues[] = {
    {
        .prefix = "exec:",
        .tell_start = exec_tell_start,
        .tell_move = exec_tell_move,
        .tell_end = exec_tell_end,
        .ask = exec_ask,
        .read_answer = exec_read_answer,
    },
    {
        .prefix = "codingame:",
        .plays_one_match = TRUE,
        .needs_terminal = TRUE,
        .first_turn_ms = LIMIT_CODINGAME_FIRST_TURN_MS,
        .turn_ms = LIMIT_CODINGAME_TURN_MS,
        .check_game = codingame_check_game,
        .ask = codingame_ask,
        .read_answer = codingame_read_answer,
    },
};

const Dialogue *dialogue_find(const char *strategy, const char **command)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dialogues); i++) {
        size_t length = strlen(dialogues[i].prefix);
        if (g_ascii_strncasecmp(strategy, dialogues[i].prefix, length) == 0) {
            *command = strategy + length;
            return &dialogues[i];
        }
    }
    return NULL;
}
