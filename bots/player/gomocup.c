/* The manager's side of the Gomocup protocol. A cell is COLUMN,ROW, both counted from 0. */
#include "bots/player/bot_protocol.h"

#include "base/error.h"

#include <string.h>

#define SIDE 15
#define SPACES " \t"

static gboolean check_game(const GameRules *rules, GError **error)
{
    return strcmp(rules->name, "gomoku") == 0 ||
           fail(error, "gomocup: bots play gomoku, not %s", rules->name);
}

static void write_info(GString *out, const char *key, gint64 value)
{
    g_string_append_printf(out, "INFO %s %" G_GINT64_FORMAT "\r\n", key, value);
}

static void write_start(GString *out, const Match *match, const ProtocolContext *context)
{
    g_string_append_printf(out, "START %d\r\n", SIDE);
    write_info(out, "timeout_match", match->clock.control.base_ms);
    /* Many engines keep this in an int. */
    write_info(out, "max_memory", (gint64)MIN(context->memory_bytes, G_MAXINT32));
    write_info(out, "rule", 0);
}

/* The stones go in the order of the moves, since some engines ignore whose they are. */
static void write_board(GString *out, const Board *board)
{
    g_string_append(out, "BOARD\r\n");
    for (int ply = 0; ply < board->n_moves; ply++)
        g_string_append_printf(out, "%d,%d,%d\r\n", board->moves[ply] % SIDE,
                               board->moves[ply] / SIDE,
                               seat_at_ply(ply) == board_turn(board) ? 1 : 2);
    g_string_append(out, "DONE\r\n");
}

static void write_turn(GString *out, const PeerEvent *event, const ProtocolContext *context)
{
    const Board *board = &event->match->board;
    const MatchClock *clock = &event->match->clock;
    /* Some engines take a limit of 0 for no limit. */
    gint64 turn_ms = MAX(event->time_ms, 1);
    write_info(out, "timeout_turn", turn_ms);
    write_info(out, "time_left",
               clock->control.base_ms ? MAX(clock->left_ms[event->seat], turn_ms) : G_MAXINT32);
    if (board->n_moves == 0 && context->n_moves_known == 0)
        g_string_append(out, "BEGIN\r\n");
    else if (board->n_moves == context->n_moves_known + 1)
        g_string_append_printf(out, "TURN %d,%d\r\n", board->moves[board->n_moves - 1] % SIDE,
                               board->moves[board->n_moves - 1] / SIDE);
    else
        write_board(out, board);
}

static void write_event(GString *out, const PeerEvent *event, const ProtocolContext *context)
{
    if (event->kind == EVENT_START)
        write_start(out, event->match, context);
    if (event->kind == EVENT_TURN)
        write_turn(out, event, context);
}

static gboolean starts_with_word(const char *line, const char *word)
{
    return g_ascii_strncasecmp(line, word, strlen(word)) == 0 &&
           !g_ascii_isalpha(line[strlen(word)]);
}

static BotLineKind classify_line(const char *line, gboolean is_ready)
{
    line += strspn(line, SPACES);
    if (starts_with_word(line, "OK"))
        return BOT_LINE_READY;
    if (starts_with_word(line, "MESSAGE"))
        return BOT_LINE_COMMENT;
    /* Once it has accepted the board, it may only be objecting to a setting. */
    if (starts_with_word(line, "ERROR") || starts_with_word(line, "UNKNOWN"))
        return is_ready ? BOT_LINE_COMPLAINT : BOT_LINE_ANSWER;
    gboolean is_banner = !is_ready && !g_ascii_isdigit(*line);
    return is_banner || starts_with_word(line, "DEBUG") ? BOT_LINE_OTHER : BOT_LINE_ANSWER;
}

/* -1 if there is none on the board. */
static int take_coordinate(const char **text)
{
    *text += strspn(*text, SPACES);
    if (!g_ascii_isdigit(**text))
        return -1;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(*text, &end, 10);
    *text = end + strspn(end, SPACES);
    return number < SIDE ? (int)number : -1;
}

static const char *read_answer(const char *line, const Match *match, Move *move, const char **rest)
{
    if (classify_line(line, TRUE) == BOT_LINE_COMPLAINT)
        return "it should have answered START 15 with OK: can it play on a 15x15 board?";
    int column = take_coordinate(&line);
    int row = column >= 0 && *line++ == ',' ? take_coordinate(&line) : -1;
    if (row < 0 || *line)
        return "that is not a COLUMN,ROW of this board, counted from 0";
    *move = (Move)(row * SIDE + column);
    return board_refusal(&match->board, *move);
}

const BotProtocol gomocup_protocol = {
    .prefix = "gomocup:",
    /* An engine uses the time that it is given, which a host's limit would make tedious. */
    .turn_ms = LIMIT_ARENA_EXEC_TURN_MS,
    .cr_ends_line = TRUE,
    .end_command = "END\r\n",
    .check_game = check_game,
    .classify_line = classify_line,
    .write_event = write_event,
    .read_answer = read_answer,
};
