/* Hosting in a stated dialect, by its script. `auto` starts here too, up to the first move. */
#include "proto/lab/cure.h"
#include "proto/lab/lab.h"

#include <string.h>

static gboolean say(Lab *lab, int choice)
{
    if (!lab_may_send(lab))
        return FALSE;
    g_autofree char *message = script_say(&lab->script, choice);
    lab_send(lab, message, strlen(message));
    return TRUE;
}

/* A person may think for minutes, and meanwhile the client's Quit button still works. */
static gboolean wait_for_host(Lab *lab)
{
    Script answering = lab->script;
    answering.stage = STAGE_ANSWER;
    Heard heard = script_read(&answering,
                              &(LabInput){lab->input.bytes, lab->input.length, .flow = FLOW_QUIET});
    if (heard.status != HEARD_MESSAGE || heard.choice != CHOICE_QUIT)
        return lab_wait(lab, NULL);
    lab_consume(lab, heard.length);
    lab_quit(lab);
    return TRUE;
}

static gboolean offer_rematch(Lab *lab)
{
    if (lab->farewell)
        return say(lab, CHOICE_QUIT);
    if (lab->phase == PHASE_PLAYING)
        return say(lab, CHOICE_AGAIN);
    if (lab->phase == PHASE_ASKING || (lab->input.has_ended && lab->input.length == 0))
        return wait_for_host(lab);
    if (!lab_may_send(lab))
        return FALSE;
    lab_ask_again(lab);
    return TRUE;
}

static gboolean speak(Lab *lab)
{
    const Script *script = &lab->script;
    if (script->stage == STAGE_ANSWER)
        return offer_rematch(lab);
    if (script->stage == STAGE_DONE || lab->phase == PHASE_ASKING)
        return wait_for_host(lab);
    if (script->stage != STAGE_MOVE)
        return say(lab, CHOICE_NONE);
    if (lab->board.n_moves > script->board.n_moves)
        return say(lab, lab->board.moves[script->board.n_moves]);
    return wait_for_host(lab);
}

/* `refusal` says why a well-spelled move cannot be played; else it is NULL. */
static void reject(Lab *lab, const Heard *heard, const char *refusal)
{
    const Script *script = &lab->script;
    lab_consume(lab, heard->length);
    if (!dialect_can_refuse(script->dialect)) {
        g_autofree char *due = script_expectation(script);
        g_autofree char *expected = g_strconcat(due, refusal ? ", to a free cell" : "", NULL);
        g_autofree char *cure = cure_for_bytes(script, lab->received->str, lab->received->len);
        gboolean is_misread = lab->received->len > heard->length;
        lab_fail(lab, expected, refusal && !is_misread ? CURE_TAKEN_CELL : cure);
    } else if (script->stage == STAGE_ANSWER) {
        session_send_error(lab->session, REFUSAL_UNKNOWN_COMMAND,
                           "the match is over: send Play Again or Fun Times");
    } else {
        g_autofree char *help = g_strconcat("a move is ", script->board.rules->move_help, NULL);
        session_send_error(lab->session, REFUSAL_ILLEGAL_MOVE, refusal ?: help);
    }
}

void stated_switch_to_lines(Lab *lab)
{
    dialect_unref(lab->script.dialect);
    lab->script.dialect = dialect_built_in("lines");
    g_clear_pointer(&lab->learner, auto_free);
}

static void act_on(Lab *lab, const LabInput *input, const Heard *heard)
{
    Stage stage = lab->script.stage;
    script_accept(&lab->script, input, heard);
    lab_consume(lab, heard->length);
    if (heard->choice == CHOICE_QUIT) {
        lab_quit(lab);
    } else if (heard->choice == CHOICE_AGAIN) {
        lab_ask_again(lab);
    } else if (stage == STAGE_MOVE) {
        lab_play(lab, (Move)heard->choice);
    } else if (stage == STAGE_NAME) {
        if (dialect_is_auto(lab->script.dialect) && input->bytes[heard->length - 1] == '\n')
            stated_switch_to_lines(lab);
        lab_join(lab);
    }
}

static gboolean listen_to_client(Lab *lab)
{
    const Script *script = &lab->script;
    if (lab->farewell || lab->phase == PHASE_ASKING)
        return wait_for_host(lab);

    LabInput input = {lab->input.bytes, lab->input.length,
                      lab->input.has_ended ? FLOW_ENDED : FLOW_OPEN, lab->first_read};
    Heard heard = script_read(script, &input);
    if (heard.status == HEARD_UNSURE) {
        if (!lab_is_quiet(lab, LIMIT_LAB_QUIET_MS))
            return FALSE;
        input.flow = FLOW_QUIET;
        heard = script_read(script, &input);
    }
    if (heard.status == HEARD_NOTHING) {
        g_autofree char *expected = script_expectation(script);
        return lab_wait(lab, expected);
    }

    gboolean is_move =
        heard.status == HEARD_MESSAGE && script->stage == STAGE_MOVE && heard.choice != CHOICE_QUIT;
    const char *refusal = is_move ? board_refusal(&script->board, (Move)heard.choice) : NULL;
    if (heard.status == HEARD_BLANK)
        lab_consume(lab, heard.length);
    else if (heard.status == HEARD_WRONG || refusal)
        reject(lab, &heard, refusal);
    else
        act_on(lab, &input, &heard);
    return TRUE;
}

gboolean stated_step(Lab *lab)
{
    return script_speaker(&lab->script) == SIDE_HOST ? speak(lab) : listen_to_client(lab);
}
