#include "bots/player/bot_protocol.h"

#include "base/error.h"
#include "base/rng.h"
#include "base/text.h"
#include "bots/player/gomocup.h"
#include "bots/player/submissions.h"
#include "proto/event_line.h"

#include <string.h>

#define SPACES " \t"

static void exec_write_event(GString *out, const PeerEvent *event, const BotContext *context)
{
    g_auto(LineWriter) line;
    line_begin_event(&line, event);
    line_end(&line);
    g_string_append_len(out, line.bytes, (gssize)line.length);
}

/* Moves the text on past the word. */
static char *take_word(const char **text)
{
    const char *start = *text + strspn(*text, SPACES);
    size_t length = strcspn(start, SPACES);
    *text = start + length;
    return g_ascii_strdown(start, (gssize)length);
}

/* Takes the match= and ply= fields at the start of the text. */
static gboolean take_target(const char **text, const Match *match)
{
    for (const char *next = *text;; *text = next) {
        g_autofree char *word = take_word(&next);
        gboolean is_match = g_str_has_prefix(word, "match=");
        if (!is_match && !g_str_has_prefix(word, "ply="))
            return TRUE;
        guint64 expected = is_match ? match->id : (guint64)match->board.n_moves;
        guint64 number = 0;
        if (!text_to_number(strchr(word, '=') + 1, expected, expected, &number, NULL))
            return FALSE;
    }
}

static const char *exec_read_answer(const char *text, const Match *match, Move *move,
                                    const char **rest)
{
    g_autofree char *first = take_word(&text);
    g_autofree char *second = strcmp(first, "move") == 0 ? take_word(&text) : NULL;
    *move = game_find_move(match->board.rules, second ?: first);
    if (*move == MOVE_NONE)
        return "that is not a move; answer with one of the moves after legal=, and print anything "
               "else to standard error";
    /* After a bare move, "ply=6" is a comment on the depth of a search. */
    if (second && !take_target(&text, match))
        return "that is not the current match and ply";
    *rest = text;
    return board_refusal(&match->board, *move);
}

static gboolean codingame_check_game(const GameRules *rules, GError **error)
{
    return strcmp(rules->name, "tictactoe") == 0 || strcmp(rules->name, "ultimate") == 0 ||
           fail(error, "codingame: bots play tictactoe and ultimate, not %s", rules->name);
}

static void codingame_write_event(GString *out, const PeerEvent *event, const BotContext *context)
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

static const char *codingame_read_answer(const char *text, const Match *match, Move *move,
                                         const char **rest)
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

static const BotProtocol protocols[] = {
    {
        .prefix = "exec:",
        .write_event = exec_write_event,
        .read_answer = exec_read_answer,
    },
    {
        .prefix = FOLDER_PREFIX,
        .is_folder = TRUE,
        .needs_terminal = TRUE,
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
    {
        .prefix = "gomocup:",
        /* An engine uses the time that it is given, which a host's limit would make tedious. */
        .turn_ms = LIMIT_ARENA_EXEC_TURN_MS,
        .cr_ends_line = TRUE,
        .end_command = "END\r\n",
        .check_game = gomocup_check_game,
        .classify_line = gomocup_classify_line,
        .write_event = gomocup_write_event,
        .read_answer = gomocup_read_answer,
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
