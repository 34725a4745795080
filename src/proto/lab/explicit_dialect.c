/* Hosts a lab client whose dialect was given explicitly. `auto` runs here too, up to the first
 * move. */
#include "proto/lab/advice.h"
#include "proto/lab/lab.h"

#include <string.h>

static gboolean say(LabHandler *lab, int choice)
{
    if (!lab_may_send(lab))
        return FALSE;
    g_autofree char *message = script_say(&lab->script, choice);
    lab_send(lab, message, strlen(message));
    return TRUE;
}

/* A human host may think for minutes, so the client's quit message is still read meanwhile. */
static gboolean wait_for_host(LabHandler *lab)
{
    Script answering = lab->script;
    answering.stage = STAGE_ANSWER;
    ParsedMessage parsed = script_read(
        &answering, &(LabInput){lab->input.bytes, lab->input.length, .input_state = INPUT_QUIET});
    if (parsed.status != PARSE_MESSAGE || parsed.choice != CHOICE_QUIT)
        return lab_wait(lab, NULL);
    lab_consume(lab, parsed.length);
    lab_quit(lab);
    return TRUE;
}

static gboolean offer_rematch(LabHandler *lab)
{
    if (lab->end_reason)
        return say(lab, CHOICE_QUIT);
    if (lab->phase == PHASE_PLAYING)
        return say(lab, CHOICE_AGAIN);
    if (lab->phase == PHASE_AWAITING_MATCH || (lab->input.has_ended && lab->input.length == 0))
        return wait_for_host(lab);
    if (!lab_may_send(lab))
        return FALSE;
    lab_ask_again(lab);
    return TRUE;
}

static gboolean speak(LabHandler *lab)
{
    const Script *script = &lab->script;
    if (script->stage == STAGE_ANSWER)
        return offer_rematch(lab);
    if (script->stage == STAGE_DONE || lab->phase == PHASE_AWAITING_MATCH)
        return wait_for_host(lab);
    if (script->stage != STAGE_MOVE)
        return say(lab, CHOICE_NONE);
    if (lab->board.n_moves > script->board.n_moves)
        return say(lab, lab->board.moves[script->board.n_moves]);
    return wait_for_host(lab);
}

/* `refusal` says why a well-spelled move cannot be played; else it is NULL. */
static void reject(LabHandler *lab, const ParsedMessage *parsed, const char *refusal)
{
    const Script *script = &lab->script;
    lab_consume(lab, parsed->length);
    g_autofree char *due = script_expectation(script);
    g_autofree char *expected = g_strconcat(due, refusal ? ", to a free cell" : "", NULL);
    gboolean is_misread = lab->received->len > parsed->length;
    Advice advice = refusal && !is_misread
                        ? lab_advice_on_taken_cell(lab, (Move)parsed->choice)
                        : advice_on_message(script, lab->received->str, lab->received->len);
    if (!script->dialect->can_refuse) {
        lab_fail(lab, expected, advice);
        return;
    }
    /* A person reads the error line and tries again. A program takes it for a move, and crashes. */
    g_free(lab->refused_line);
    lab->refused_line = lab_explain_mistake(lab, expected, advice);
    if (script->stage == STAGE_ANSWER) {
        session_send_error(lab->session, REFUSAL_UNKNOWN_COMMAND,
                           "the match is over: send Play Again or Fun Times");
    } else {
        g_autofree char *help = g_strconcat("a move is ", script->board.rules->move_help, NULL);
        session_send_error(lab->session, REFUSAL_ILLEGAL_MOVE, refusal ?: help);
    }
}

void lab_switch_to_lines(LabHandler *lab)
{
    dialect_unref(lab->script.dialect);
    lab->script.dialect = dialect_built_in("lines");
    g_clear_pointer(&lab->learner, g_free);
}

static void act_on(LabHandler *lab, const LabInput *input, const ParsedMessage *parsed)
{
    ScriptStage stage = lab->script.stage;
    script_accept(&lab->script, input, parsed);
    lab_consume(lab, parsed->length);
    if (parsed->choice == CHOICE_QUIT) {
        lab_quit(lab);
    } else if (parsed->choice == CHOICE_AGAIN) {
        lab_ask_again(lab);
    } else if (stage == STAGE_MOVE) {
        lab_play(lab, (Move)parsed->choice);
    } else if (stage == STAGE_NAME) {
        if (lab->script.dialect->is_auto && input->bytes[parsed->length - 1] == '\n')
            lab_switch_to_lines(lab);
        lab_join(lab);
    }
}

static gboolean listen_to_client(LabHandler *lab)
{
    const Script *script = &lab->script;
    if (lab->end_reason || lab->phase == PHASE_AWAITING_MATCH)
        return wait_for_host(lab);

    LabInput input = {lab->input.bytes, lab->input.length,
                      lab->input.has_ended ? INPUT_ENDED : INPUT_OPEN, lab->first_read};
    ParsedMessage parsed = script_read(script, &input);
    if (parsed.status == PARSE_AMBIGUOUS) {
        if (!lab_is_quiet(lab, LIMIT_LAB_QUIET_MS))
            return FALSE;
        input.input_state = INPUT_QUIET;
        parsed = script_read(script, &input);
    }
    if (parsed.status == PARSE_INCOMPLETE) {
        g_autofree char *expected = script_expectation(script);
        return lab_wait(lab, expected);
    }

    gboolean is_move = parsed.status == PARSE_MESSAGE && script->stage == STAGE_MOVE &&
                       parsed.choice != CHOICE_QUIT;
    const char *refusal = is_move ? board_refusal(&script->board, (Move)parsed.choice) : NULL;
    if (parsed.status == PARSE_BLANK)
        lab_consume(lab, parsed.length);
    else if (parsed.status == PARSE_UNEXPECTED || refusal)
        reject(lab, &parsed, refusal);
    else
        act_on(lab, &input, &parsed);
    return TRUE;
}

gboolean explicit_dialect_step(LabHandler *lab)
{
    return script_sender(&lab->script) == SIDE_HOST ? speak(lab) : listen_to_client(lab);
}
