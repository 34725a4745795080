#include "tools/check/talk.h"

#include "base/name.h"
#include "proto/lab/guess.h"
#include "proto/line.h"
#include "tools/check/dialect_text.h"

#include <string.h>

void talk_init(Talk *talk, const Visit *visit, int fd)
{
    *talk = (Talk){.visit = visit, .must_learn = dialect_is_auto(visit->dialect)};
    wire_init(&talk->wire, fd, visit->trace);
    script_init(&talk->script, visit->dialect, visit->own_side,
                visit->own_side == SIDE_HOST ? HOUSE_NAME : TALK_NAME);
}

static void drop_rival(Talk *talk)
{
    g_clear_pointer(&talk->rival.dialect, dialect_unref);
}

void talk_clear(Talk *talk)
{
    drop_rival(talk);
    script_clear(&talk->script);
    wire_clear(&talk->wire);
}

gboolean talk_is_ours(const Talk *talk)
{
    return script_speaker(&talk->script) == talk->visit->own_side;
}

gboolean talk_we_decide(const Talk *talk)
{
    return script_seat(&talk->script, talk->visit->own_side) == SEAT_FIRST;
}

static void warn_of_blanks(Talk *talk)
{
    g_autofree char *quoted = line_quote(talk->wire.latest->str, talk->wire.latest->len);
    report_trouble(talk->visit->report, CHECK_LINE_ENDS, STATUS_WARN, &talk->wire,
                   "send the message alone: many lab programs compare it without stripping it",
                   "it sent white space around a message: %s", quoted);
}

static void drop_blanks(Talk *talk, size_t length)
{
    warn_of_blanks(talk);
    g_string_erase(talk->wire.input, 0, (gssize)length);
}

static gboolean await_input(Talk *talk, gint64 deadline_ms, const char *prompt)
{
    Wire *wire = &talk->wire;
    if (wire->input->len > 0 || wire->has_ended ||
        wire_receive(wire, MIN(deadline_ms, wire_now_ms() + LIMIT_LAB_QUIET_MS)))
        return TRUE;
    if (prompt) {
        visit_tell(talk->visit, "%s", prompt);
        talk->was_prompted = TRUE;
    }
    return wire_receive(wire, deadline_ms);
}

static void await_quiet(Talk *talk)
{
    while (wire_receive(&talk->wire, wire_now_ms() + LIMIT_HALF_PAIR_MS))
        continue;
}

HearingKind talk_hear_any(Talk *talk, const char *prompt)
{
    visit_tell(talk->visit, "%s", prompt);
    if (!await_input(talk, wire_now_ms() + talk->visit->timeout_ms, NULL))
        return HEARING_SILENCE;
    await_quiet(talk);
    talk->spoke_last = FALSE;
    return talk->wire.input->len > 0 ? HEARING_MESSAGE : HEARING_CLOSED;
}

size_t talk_message_length(const Talk *talk)
{
    const char *terminator = dialect_terminator(talk->script.dialect);
    const GString *input = talk->wire.input;
    return input->len - (g_str_has_suffix(input->str, terminator) ? strlen(terminator) : 0);
}

static Dialect *dialect_in_form(const Talk *talk, const Form *form, int base)
{
    g_auto(Changes) changes = {0};
    changes.phrases[PHRASE_CELLS] = dialect_cells_in_form(*form, base);
    changes.phrases[PHRASE_HOST_CELLS] = dialect_cells_in_form(form_for_reply(form), base);
    return changes.phrases[PHRASE_CELLS] ? dialect_changed(talk->script.dialect, &changes, NULL)
                                         : NULL;
}

static gboolean learn_form(Talk *talk)
{
    await_quiet(talk);
    Form form;
    const char *move = talk->wire.input->str;
    if (!form_learn(&form, move, talk_message_length(talk), talk->script.names[SIDE_CLIENT]))
        return FALSE;
    /* We asked for the top left, so a reading that makes it so is the likelier. */
    Guess guess = guess_start(form.n_digits);
    talk->n_digits = form.n_digits;
    talk->base = guess_move_of(&guess, 1, form_digits(&form, move)) == 0 || guess_base(&guess);
    g_autoptr(Dialect) likelier = dialect_in_form(talk, &form, talk->base);
    g_autoptr(Dialect) other = dialect_in_form(talk, &form, !talk->base);
    if (!likelier || !other)
        return FALSE;
    talk->rival = talk->script;
    talk->rival.dialect = g_steal_pointer(&other);
    dialect_unref(talk->script.dialect);
    talk->script.dialect = g_steal_pointer(&likelier);
    return TRUE;
}

static gboolean is_taken(const Script *script, const Heard *heard)
{
    return heard->status == HEARD_MESSAGE && script->stage == STAGE_MOVE &&
           heard->choice != CHOICE_QUIT && board_refusal(&script->board, (Move)heard->choice);
}

static gboolean rules_out(const Script *script, const Heard *heard)
{
    return heard->status == HEARD_WRONG || is_taken(script, heard);
}

/* Drops a reading that the input rules out, unless it rules out both. */
static Heard read_input(Talk *talk, const LabInput *input)
{
    Heard heard = script_read(&talk->script, input);
    if (!talk->rival.dialect)
        return heard;
    Heard other = script_read(&talk->rival, input);
    gboolean is_out = rules_out(&talk->script, &heard);
    if (is_out == rules_out(&talk->rival, &other))
        return heard;
    if (is_out) {
        Script wrong = talk->script;
        talk->script = talk->rival;
        talk->rival = wrong;
    }
    drop_rival(talk);
    return is_out ? other : heard;
}

static LabInput input_of(const Talk *talk, Flow flow)
{
    const Wire *wire = &talk->wire;
    return (LabInput){wire->input->str, wire->input->len, wire->has_ended ? FLOW_ENDED : flow,
                      wire->first_read};
}

static HearingKind read_message(Talk *talk, gint64 deadline_ms, Heard *heard)
{
    Wire *wire = &talk->wire;
    for (Flow flow = FLOW_OPEN; !wire_is_full(wire);) {
        LabInput input = input_of(talk, flow);
        *heard = read_input(talk, &input);
        if (heard->status == HEARD_MESSAGE)
            return is_taken(&talk->script, heard) ? HEARING_TAKEN : HEARING_MESSAGE;
        if (heard->status == HEARD_WRONG)
            break;
        if (heard->status == HEARD_BLANK)
            drop_blanks(talk, heard->length);
        else if (heard->status == HEARD_UNSURE)
            flow = wire_receive(wire, wire_now_ms() + LIMIT_LAB_QUIET_MS) ? FLOW_OPEN : FLOW_QUIET;
        else if (wire->has_ended)
            return HEARING_CLOSED;
        else if (wire_now_ms() > deadline_ms || !wire_receive(wire, deadline_ms))
            return wire->input->len > 0 ? HEARING_WRONG : HEARING_SILENCE;
    }
    return HEARING_WRONG;
}

Hearing talk_hear(Talk *talk, gint64 patience_ms, const char *prompt)
{
    gint64 start_ms = wire_now_ms();
    Hearing hearing = {.kind = HEARING_SILENCE};
    if (!await_input(talk, start_ms + patience_ms, prompt))
        return hearing;
    gint64 waited_ms = wire_now_ms() - start_ms;
    gboolean is_move = talk->script.stage == STAGE_MOVE;
    hearing.was_glued = talk->heard_last && waited_ms < LIMIT_CHECK_GLANCE_MS &&
                        !*dialect_terminator(talk->script.dialect);
    if (is_move)
        talk->slowest_ms = MAX(talk->slowest_ms, waited_ms);
    if (is_move && talk->must_learn && talk->wire.input->len > 0) {
        talk->must_learn = !learn_form(talk);
        if (talk->must_learn)
            return (Hearing){.kind = HEARING_WRONG};
    }
    hearing.kind = read_message(talk, start_ms + patience_ms, &hearing.heard);
    return hearing;
}

/* In `auto`, a name that ends a line shows that every message will. */
static void take_line_end(Talk *talk, const Heard *heard)
{
    const char *end = talk->wire.input->str + heard->name_start + heard->name_length;
    if (*end != '\n' && *end != '\r')
        return;
    if (dialect_is_auto(talk->script.dialect)) {
        Changes changes = {.terminator = *end == '\r' ? "\r\n" : "\n"};
        Dialect *lined = dialect_changed(talk->script.dialect, &changes, NULL);
        dialect_unref(talk->script.dialect);
        talk->script.dialect = lined;
    } else if (!*dialect_terminator(talk->script.dialect)) {
        warn_of_blanks(talk);
    }
}

void talk_accept(Talk *talk, const Hearing *hearing)
{
    LabInput input = input_of(talk, FLOW_QUIET);
    if (talk->rival.dialect)
        script_advance(&talk->rival, script_read(&talk->rival, &input).choice);
    script_accept(&talk->script, &input, &hearing->heard);
    if (hearing->heard.has_name)
        take_line_end(talk, &hearing->heard);
    g_string_erase(talk->wire.input, 0, (gssize)hearing->heard.length);
    talk->wire.first_read = 0;
    talk->spoke_last = FALSE;
    talk->heard_last = TRUE;
}

HearingKind talk_watch(Talk *talk, gint64 duration_ms)
{
    Wire *wire = &talk->wire;
    gint64 deadline_ms = wire_now_ms() + duration_ms;
    do {
        size_t blanks = strspn(wire->input->str, " \t\r\n");
        if (blanks < wire->input->len)
            return HEARING_OUT_OF_TURN;
        if (blanks > 0)
            drop_blanks(talk, blanks);
    } while (wire_now_ms() <= deadline_ms && wire_receive(wire, deadline_ms));
    return wire->has_ended ? HEARING_CLOSED : HEARING_SILENCE;
}

gint64 talk_watch_ms(const Talk *talk)
{
    if (talk->visit->silence_ms > 0)
        return talk->visit->silence_ms;
    return CLAMP(2 * talk->slowest_ms, LIMIT_CHECK_SHORTEST_WATCH_MS, LIMIT_CHECK_LONGEST_WATCH_MS);
}

static Guess guess_of(const Talk *talk)
{
    Guess guess = guess_start(talk->n_digits);
    guess.boards[talk->base] = talk->script.board;
    guess.boards[!talk->base] = talk->rival.board;
    return guess;
}

int talk_safe_moves(const Talk *talk, Move moves[GAME_MAX_MOVES])
{
    if (!talk->rival.dialect)
        return board_legal_moves(&talk->script.board, moves);
    Guess guess = guess_of(talk);
    Digits replies[GAME_MAX_MOVES];
    int n_replies = guess_safe_replies(&guess, replies);
    /* A client that missed a line of one reading would pass for a sound one of the other. */
    int count = 0;
    for (int i = 0; i < n_replies; i++) {
        Guess next = guess;
        guess_play(&next, replies[i]);
        if (guess_count_finished(&next) != 1 || (count == 0 && i + 1 == n_replies))
            moves[count++] = guess_move_of(&guess, talk->base, replies[i]);
    }
    return count;
}

void talk_send(Talk *talk, const char *message)
{
    gint64 pause_ms = talk->sent_at_ms + dialect_gap_ms(talk->script.dialect) - wire_now_ms();
    if (talk->spoke_last && pause_ms > 0)
        g_usleep((gulong)pause_ms * G_TIME_SPAN_MILLISECOND);
    wire_send(&talk->wire, message);
    talk->sent_at_ms = wire_now_ms();
    talk->spoke_last = TRUE;
    talk->heard_last = FALSE;
}

void talk_say(Talk *talk, int choice)
{
    if (talk->rival.dialect) {
        Guess guess = guess_of(talk);
        Digits digits = guess_digits_of(&guess, talk->base, (Move)choice);
        script_advance(&talk->rival, guess_move_of(&guess, !talk->base, digits));
    }
    g_autofree char *message = script_say(&talk->script, choice);
    talk_send(talk, message);
}

gboolean talk_is_a_move(const Talk *talk, const char *bytes, size_t length)
{
    Script supposed = talk->script;
    supposed.stage = STAGE_MOVE;
    supposed.board = board_start(supposed.board.rules);
    if (script_speaker(&supposed) == talk->visit->own_side)
        board_play(&supposed.board, 0);
    Heard heard = script_read(&supposed, &(LabInput){bytes, length, .flow = FLOW_ENDED});
    return heard.status == HEARD_MESSAGE && heard.choice != CHOICE_QUIT && heard.length == length;
}
