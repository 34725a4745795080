/* Steps through a lab conversation and spells its messages. script_read.c parses them. */
#include "proto/lab/script.h"
#include "base/name.h"
#include "games/registry.h"
#include "proto/lab/lab_name.h"
#include "proto/line.h"

#include <string.h>

static const Phrase stage_phrases[] = {
    [STAGE_GREETING] = PHRASE_GREETING,
    [STAGE_NAME] = PHRASE_NAME,
    [STAGE_REPLY] = PHRASE_REPLY,
    [STAGE_MOVE] = PHRASE_CELLS,
    [STAGE_AFTER_MOVE] = PHRASE_AFTER_MOVE,
    [STAGE_AFTER_LAST_MOVE] = PHRASE_AFTER_LAST_MOVE,
    [STAGE_ANSWER] = PHRASE_AGAIN,
    [STAGE_AGAIN_REPLY] = PHRASE_AGAIN_REPLY,
    [STAGE_DONE] = PHRASE_QUIT,
};

/* What follows a stage whose messages are fixed. */
static const ScriptStage next_stages[STAGE_DONE + 1] = {
    [STAGE_GREETING] = STAGE_NAME,
    [STAGE_NAME] = STAGE_REPLY,
    [STAGE_REPLY] = STAGE_MOVE,
    [STAGE_AFTER_MOVE] = STAGE_MOVE,
    [STAGE_AFTER_LAST_MOVE] = STAGE_ANSWER,
    [STAGE_AGAIN_REPLY] = STAGE_MOVE,
};

const char *const *script_phrases(const Script *script)
{
    gboolean is_host_move = script->stage == STAGE_MOVE && script_sender(script) == SIDE_HOST;
    return dialect_phrases(script->dialect,
                           is_host_move ? PHRASE_HOST_CELLS : stage_phrases[script->stage]);
}

/* Enters the stage, or the first one after it that has a message in this dialect. */
static void enter(Script *script, ScriptStage stage)
{
    script->stage = stage;
    script->index = 0;
    if (!script_phrases(script)[0])
        enter(script, next_stages[stage]);
}

static gboolean greets_by_name(const Dialect *dialect)
{
    for (const char *const *text = dialect_phrases(dialect, PHRASE_GREETING); *text; text++) {
        if (strstr(*text, DIALECT_HOST_MARK))
            return TRUE;
    }
    return FALSE;
}

static void make_host_name_differ(Script *script, const char *client_name)
{
    g_autofree char *stated = script->names[SIDE_HOST];
    if (stated)
        script->names[SIDE_HOST] = g_strdup(lab_host_name(stated, client_name));
}

void script_init(Script *script, Dialect *dialect, LabSide own_side, const char *own_name)
{
    *script = (Script){.dialect = dialect_ref(dialect), .board = board_start(&tictactoe_rules)};
    script->names[own_side] = g_strdup(own_name);
    /* The dialect may fix the client's name. */
    make_host_name_differ(script, dialect_phrases(dialect, PHRASE_NAME)[0]);
    enter(script, STAGE_GREETING);
}

void script_clear(Script *script)
{
    g_clear_pointer(&script->dialect, dialect_unref);
    g_clear_pointer(&script->names[SIDE_CLIENT], g_free);
    g_clear_pointer(&script->names[SIDE_HOST], g_free);
}

Seat script_seat(const Script *script, LabSide side)
{
    gboolean is_first = (side == SIDE_HOST) == script->dialect->host_moves_first;
    return is_first ? SEAT_FIRST : SEAT_SECOND;
}

static LabSide side_in_seat(const Script *script, Seat seat)
{
    return script_seat(script, SIDE_HOST) == seat ? SIDE_HOST : SIDE_CLIENT;
}

LabSide script_sender(const Script *script)
{
    switch (script->stage) {
    case STAGE_NAME:
    case STAGE_AFTER_MOVE:
        return SIDE_CLIENT;
    case STAGE_MOVE:
        return side_in_seat(script, board_turn(&script->board));
    case STAGE_ANSWER:
        return side_in_seat(script, SEAT_FIRST);
    case STAGE_AGAIN_REPLY:
        return side_in_seat(script, SEAT_SECOND);
    default:
        return SIDE_HOST;
    }
}

/* In one pass, so that a name that holds a mark stays as it is. */
char *script_fill(const Script *script, const char *text)
{
    GString *filled = g_string_new(NULL);
    while (*text) {
        if (g_str_has_prefix(text, DIALECT_NAME_MARK)) {
            g_string_append(filled, script->names[SIDE_CLIENT] ?: DIALECT_NAME_MARK);
            text += strlen(DIALECT_NAME_MARK);
        } else if (g_str_has_prefix(text, DIALECT_HOST_MARK)) {
            g_string_append(filled, script->names[SIDE_HOST] ?: HOUSE_NAME);
            text += strlen(DIALECT_HOST_MARK);
        } else {
            g_string_append_c(filled, *text++);
        }
    }
    return g_string_free(filled, FALSE);
}

char *script_spell(const Script *script, int choice)
{
    const char *text =
        choice == CHOICE_QUIT
            ? dialect_phrases(script->dialect, PHRASE_QUIT)[0]
            : script_phrases(script)[script->stage == STAGE_MOVE ? (guint)choice : script->index];
    g_autofree char *filled = script_fill(script, text);
    return g_strconcat(filled, script->dialect->terminator, NULL);
}

static void pass_move(Script *script, Move move)
{
    gboolean is_clients = script_sender(script) == SIDE_CLIENT;
    board_play(&script->board, move);
    if (script->board.outcome == OUTCOME_OPEN)
        enter(script, is_clients ? STAGE_AFTER_MOVE : STAGE_MOVE);
    else
        enter(script, is_clients ? STAGE_AFTER_LAST_MOVE : STAGE_ANSWER);
}

void script_advance(Script *script, int choice)
{
    g_assert(script->stage != STAGE_DONE);
    if (choice == CHOICE_QUIT) {
        enter(script, STAGE_DONE);
    } else if (script->stage == STAGE_MOVE) {
        pass_move(script, (Move)choice);
    } else if (script->stage == STAGE_ANSWER) {
        script->board = board_start(&tictactoe_rules);
        enter(script, STAGE_AGAIN_REPLY);
    } else if (!script_phrases(script)[++script->index]) {
        enter(script, next_stages[script->stage]);
    }
}

char *script_say(Script *script, int choice)
{
    char *message = script_spell(script, choice);
    script_advance(script, choice);
    return message;
}

void script_accept(Script *script, const LabInput *input, const ParsedMessage *parsed)
{
    if (parsed->has_name)
        script->names[script_sender(script)] =
            g_strndup(input->bytes + parsed->name_start, parsed->name_length);
    if (parsed->has_name && script->stage == STAGE_NAME && !greets_by_name(script->dialect))
        make_host_name_differ(script, script->names[SIDE_CLIENT]);
    script_advance(script, parsed->choice);
}

static char *quote_spelling(const Script *script, int choice)
{
    g_autofree char *message = script_spell(script, choice);
    return line_quote(message, strlen(message));
}

char *script_expectation(const Script *script)
{
    if (script->stage == STAGE_DONE)
        return g_strdup("nothing more");
    if (script->stage == STAGE_MOVE) {
        g_autofree char *first = quote_spelling(script, 0);
        g_autofree char *last = quote_spelling(script, DIALECT_CELLS - 1);
        return g_strdup_printf("a move from %s to %s", first, last);
    }
    g_autofree char *due = quote_spelling(script, CHOICE_NONE);
    if (script->stage == STAGE_ANSWER) {
        g_autofree char *quit = quote_spelling(script, CHOICE_QUIT);
        return g_strdup_printf("%s or %s", due, quit);
    }
    return g_strdup_printf("the %s message %s", dialect_field_name(stage_phrases[script->stage]),
                           due);
}
