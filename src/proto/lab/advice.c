#include "proto/lab/advice.h"

#include "proto/lab/move_format.h"
#include "proto/lab/quit_message.h"

#include <string.h>

#define SETTING_DIALECT_FILE                                                                       \
    "a dialect file: a list of your program's own messages, which noughts-check between "          \
    "--save-dialect writes"

char *advice_text(Advice advice, AdviceReader reader)
{
    if (!advice.setting)
        return g_strdup(advice.change);
    return g_strdup_printf("%s. %s %s", advice.change,
                           reader == READER_GUEST
                               ? "Or ask the server's operator, who alone can do this, to use"
                               : "Or keep the program as it is, and use",
                           advice.setting);
}

static gboolean fills_a_line(const Board *board, int n_moves)
{
    /* Each has a bit for every cell of a row, a column or a diagonal. */
    static const guint lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    guint filled = 0;
    for (int ply = 0; ply < n_moves; ply++)
        filled |= 1U << board->moves[ply];
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if ((filled & lines[i]) == lines[i])
            return TRUE;
    }
    return FALSE;
}

gboolean advice_has_mixed_line(const Board *board)
{
    return board->outcome == OUTCOME_OPEN && fills_a_line(board, board->n_moves) &&
           !fills_a_line(board, board->n_moves - 2);
}

static gboolean reads_at(const Script *script, ScriptStage stage, const char *bytes, size_t length)
{
    Script supposed = *script;
    supposed.stage = stage;
    supposed.index = 0;
    supposed.board = board_start(script->board.rules);
    ParsedMessage parsed =
        script_read(&supposed, &(LabInput){bytes, length, .input_state = INPUT_ENDED});
    return parsed.status == PARSE_MESSAGE && parsed.length == length;
}

static gboolean is_an_answer(const Script *script, const char *bytes, size_t length)
{
    return reads_at(script, STAGE_ANSWER, bytes, length) ||
           (script->board.n_moves > 2 &&
            (is_again_message(bytes, length) || is_quit_message(bytes, length)));
}

static Advice advice_on_early_answer(const Board *board)
{
    if (advice_has_mixed_line(board))
        return (Advice){"your program takes the match for over, and it is not: " ADVICE_MIXED_LINE,
                        ADVICE_HOST_NAME};
    if (board->n_moves < 2)
        return (Advice){"no match has just ended. Send that answer once after each match, and "
                        "then your first move",
                        NULL};
    return (Advice){"your program takes the match for over, and it is not. Check that it clears "
                    "the board for each match, that its test for a win wants three equal marks in "
                    "a line, and that both sides number the cells alike",
                    NULL};
}

static Advice advice_on_move(const Script *script, const char *bytes, size_t length)
{
    if (is_an_answer(script, bytes, length))
        return advice_on_early_answer(&script->board);
    MoveFormat format;
    const char *name = script->names[script_sender(script)] ?: "";
    g_autofree char *dialects =
        move_format_learn(&format, bytes, length, name) ? move_format_dialect_names(&format) : NULL;
    if (!dialects)
        return (Advice){"send the move alone, spelled as expected, with one send() and no other "
                        "message before or after it",
                        SETTING_DIALECT_FILE};
    /* There are only a few such texts, so they may be kept for good. */
    g_autofree char *setting = g_strconcat("--dialect ", dialects, NULL);
    return (Advice){"your program spells its moves in another way: spell them as expected",
                    g_intern_string(setting)};
}

Advice advice_on_message(const Script *script, const char *bytes, size_t length)
{
    if (length > 0 && (guchar)bytes[0] == 0x80)
        return (Advice){"that looks like a pickle, which only Python can read. Send plain text "
                        "instead, as in sock.send(text.encode())",
                        NULL};
    if (strchr(script->dialect->terminator, '\n') && length > 0 && !memchr(bytes, '\n', length))
        return (Advice){ADVICE_LINE_END, NULL};
    if (script->stage == STAGE_MOVE)
        return advice_on_move(script, bytes, length);
    if (script->stage != STAGE_ANSWER)
        return (Advice){"send exactly the expected message", SETTING_DIALECT_FILE};
    if (reads_at(script, STAGE_MOVE, bytes, length))
        return (Advice){"your program played on after the match ended. Test for a win and for a "
                        "full board after each player's move, and send your answer before the "
                        "next match",
                        NULL};
    return (Advice){"send exactly the expected words",
                    "a dialect file with your program's own words under \"again\" and \"quit\""};
}

char *advice_for_message(const Script *script, const char *bytes, size_t length)
{
    return advice_text(advice_on_message(script, bytes, length), READER_OWN_HOST);
}
