#include "proto/lab/advice.h"

#include "proto/lab/move_format.h"

#include <string.h>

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

static char *advice_for_move(const Script *script, const char *bytes, size_t length)
{
    if (reads_at(script, STAGE_ANSWER, bytes, length))
        return g_strdup("it takes the match for over, and it is not: check its test for a line, "
                        "and that both sides count cells from the same number");
    MoveFormat format;
    const char *name = script->names[script_sender(script)] ?: "";
    g_autofree char *dialects =
        move_format_learn(&format, bytes, length, name) ? move_format_dialect_names(&format) : NULL;
    if (dialects)
        return g_strdup_printf("that is a move in another dialect: try --dialect %s", dialects);
    return g_strdup("send only the move, or " ADVICE_DIALECT_FILE);
}

char *advice_for_message(const Script *script, const char *bytes, size_t length)
{
    if (length > 0 && (guchar)bytes[0] == 0x80)
        return g_strdup("that looks like a pickle: send plain text, with str.encode()");
    if (strchr(script->dialect->terminator, '\n') && length > 0 && !memchr(bytes, '\n', length))
        return g_strdup(ADVICE_LINE_END);
    if (script->stage == STAGE_MOVE)
        return advice_for_move(script, bytes, length);
    if (script->stage != STAGE_ANSWER)
        return g_strdup("correct that message in the dialect file, or in the program");
    if (reads_at(script, STAGE_MOVE, bytes, length))
        return g_strdup("it played on after the match ended: check for a line and for a full "
                        "board after each player's move, and answer before the next match");
    return g_strdup("send exactly those words, or list its own under again and quit in a dialect "
                    "file");
}
