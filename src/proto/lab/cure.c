#include "proto/lab/cure.h"

#include "proto/lab/form.h"

#include <string.h>

static gboolean reads_at(const Script *script, Stage stage, const char *bytes, size_t length)
{
    Script supposed = *script;
    supposed.stage = stage;
    supposed.index = 0;
    supposed.board = board_start(script->board.rules);
    Heard heard = script_read(&supposed, &(LabInput){bytes, length, .flow = FLOW_ENDED});
    return heard.status == HEARD_MESSAGE && heard.length == length;
}

static char *cure_for_move(const Script *script, const char *bytes, size_t length)
{
    if (reads_at(script, STAGE_ANSWER, bytes, length))
        return g_strdup("it takes the match for over, and it is not: check its test for a line, "
                        "and that both sides count cells from the same number");
    Form form;
    const char *name = script->names[script_speaker(script)] ?: "";
    g_autofree char *dialects =
        form_learn(&form, bytes, length, name) ? form_dialect_names(&form) : NULL;
    if (dialects)
        return g_strdup_printf("that is a move in another dialect: try --dialect %s", dialects);
    return g_strdup("send only the move, or " CURE_DIALECT_FILE);
}

char *cure_for_bytes(const Script *script, const char *bytes, size_t length)
{
    if (length > 0 && (guchar)bytes[0] == 0x80)
        return g_strdup("that looks like a pickle: send plain text, with str.encode()");
    if (strchr(dialect_terminator(script->dialect), '\n') && length > 0 &&
        !memchr(bytes, '\n', length))
        return g_strdup(CURE_LINE_END);
    if (script->stage == STAGE_MOVE)
        return cure_for_move(script, bytes, length);
    if (script->stage != STAGE_ANSWER)
        return g_strdup("correct that message in the dialect file, or in the program");
    if (reads_at(script, STAGE_MOVE, bytes, length))
        return g_strdup("it played on after the match ended: check for a line and for a full "
                        "board after each player's move, and answer before the next match");
    return g_strdup("send exactly those words, or list its own under again and quit in a dialect "
                    "file");
}
