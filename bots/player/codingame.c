/* The referee's side of CodinGame's protocol. A cell is ROW COLUMN, both counted from 0. */
#include "bots/player/bot_protocol.h"

#include "base/error.h"
#include "base/rng.h"

#include <string.h>

#define SPACES " \t"

static gboolean check_game(const GameRules *rules, GError **error)
{
    return strcmp(rules->name, "tictactoe") == 0 || strcmp(rules->name, "ultimate") == 0 ||
           fail(error, "codingame: bots play tictactoe and ultimate, not %s", rules->name);
}

static void write_event(GString *out, const PeerEvent *event, const ProtocolContext *context)
{
    if (event->kind != EVENT_TURN)
        return;
    const Match *match = event->match;
    GameView view;
    board_view(&match->board, &view);
    g_autofree int *legal = g_new(int, (size_t)view.rows *view.columns);
    guint32 n_legal = 0;
    Rng rng = rng_from_seed(rng_from_seed(context->seed).state + match->board.n_moves);
    Move only = event->text ? game_find_move(match->board.rules, event->text) : MOVE_NONE;
    if (match->board.n_moves == 0)
        g_string_append(out, "-1 -1\n");
    for (int i = 0; i < view.rows * view.columns; i++) {
        if (view.cells[i].is_last)
            g_string_append_printf(out, "%d %d\n", i / view.columns, i % view.columns);
        if (view.cells[i].move == MOVE_NONE || (only != MOVE_NONE && view.cells[i].move != only))
            continue;
        /* Shuffled as by CodinGame's referee, since many bots have no other source of variety. */
        legal[n_legal] = i;
        guint32 place = rng_below(&rng, n_legal + 1);
        legal[n_legal++] = legal[place];
        legal[place] = i;
    }
    g_string_append_printf(out, "%u\n", n_legal);
    for (guint32 i = 0; i < n_legal; i++)
        g_string_append_printf(out, "%d %d\n", legal[i] / view.columns, legal[i] % view.columns);
}

static gboolean read_coordinate(const char **text, int width, int *coordinate)
{
    *text += strspn(*text, SPACES);
    if (!g_ascii_isdigit(**text))
        return FALSE;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(*text, &end, 10);
    *text = end;
    *coordinate = (int)number;
    return number < (guint64)width && (!**text || g_ascii_isspace(**text));
}

static const char *read_answer(const char *text, const Match *match, Move *move, const char **rest)
{
    GameView view;
    board_view(&match->board, &view);
    int row = 0;
    int column = 0;
    if (!read_coordinate(&text, view.rows, &row) || !read_coordinate(&text, view.columns, &column))
        return "that is not a row and a column of this board, counted from 0";
    *rest = text;
    *move = view.cells[row * view.columns + column].move;
    return *move == MOVE_NONE ? "that is not one of the legal moves" : NULL;
}

const BotProtocol codingame_protocol = {
    .prefix = "codingame:",
    .plays_one_match = TRUE,
    .needs_terminal = TRUE,
    .first_turn_ms = LIMIT_CODINGAME_FIRST_TURN_MS,
    .turn_ms = LIMIT_CODINGAME_TURN_MS,
    .check_game = check_game,
    .write_event = write_event,
    .read_answer = read_answer,
};
