#include "bots/player/bot_protocol.h"

#include "base/error.h"
#include "proto/event_line.h"
#include "proto/line.h"

#include <string.h>

static void exec_write_event(GString *out, const PeerEvent *event)
{
    g_auto(LineWriter) line;
    line_begin_event(&line, event);
    line_end(&line);
    g_string_append_len(out, line.bytes, (gssize)line.length);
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

static void codingame_write_event(GString *out, const PeerEvent *event)
{
    if (event->kind != EVENT_TURN)
        return;
    const Match *match = event->match;
    GameView view;
    board_view(&match->board, &view);
    g_autoptr(GString) legal = g_string_new(NULL);
    int n_legal = 0;
    Move only = event->text ? game_find_move(match->board.rules, event->text) : MOVE_NONE;
    if (match->board.n_moves == 0)
        g_string_append(out, "-1 -1\n");
    for (int i = 0; i < view.rows * view.columns; i++) {
        gboolean is_legal =
            view.cells[i].move != MOVE_NONE && (only == MOVE_NONE || view.cells[i].move == only);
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

static const BotProtocol protocols[] = {
    {
        .prefix = "exec:",
        .write_event = exec_write_event,
        .read_answer = exec_read_answer,
    },
    {
        .prefix = "codingame:",
        .plays_one_match = TRUE,
        .needs_terminal = TRUE,
        .first_turn_ms = LIMIT_CODINGAME_FIRST_TURN_MS,
        .turn_ms = LIMIT_CODINGAME_TURN_MS,
        .check_game = codingame_check_game,
        .write_event = codingame_write_event,
        .read_answer = codingame_read_answer,
    },
};

const BotProtocol *bot_protocol_find(const char *strategy, const char **command)
{
    for (size_t i = 0; i < G_N_ELEMENTS(protocols); i++) {
        size_t length = strlen(protocols[i].prefix);
        if (g_ascii_strncasecmp(strategy, protocols[i].prefix, length) == 0) {
            *command = strategy + length;
            return &protocols[i];
        }
    }
    return NULL;
}
