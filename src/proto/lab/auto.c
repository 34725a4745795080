/* Hosting in `auto`, from the first move on: form.h learns the spelling, and guess.h keeps both
 * sides in step until it is clear what the client counts from. */
#include "base/text.h"
#include "proto/lab/cure.h"
#include "proto/lab/farewell.h"
#include "proto/lab/guess.h"
#include "proto/lab/lab.h"

#include <string.h>

#define NO_REPLY (-1)

struct Auto {
    Form form;
    Guess guess;
    Digits reply; /* Played, and still to be sent. */
    gboolean has_moved;
    gboolean has_answered;         /* Since its latest move. */
    char answer[LIMIT_FORM_BYTES]; /* Its latest words between matches; not terminated. */
    size_t answer_length;
    Rng rng;
};

Auto *auto_new(guint64 seed)
{
    Auto *learner = g_new(Auto, 1);
    *learner = (Auto){.reply = NO_REPLY, .rng = rng_from_seed(seed)};
    return learner;
}

void auto_free(Auto *learner)
{
    g_free(learner);
}

static char *quote_move(Form form, Digits digits)
{
    form_spell(&form, digits);
    return text_quote(form.text, (gssize)form.length);
}

static char *expectation(const Auto *learner)
{
    const Guess *guess = &learner->guess;
    if (learner->form.n_digits == 0)
        return g_strdup("a move of one digit or two, such as \"5\", \"1,1\" or \"b5\"");
    g_autofree char *first =
        quote_move(learner->form, guess_digits_of(guess, !guess->is_live[0], 0));
    g_autofree char *last =
        quote_move(learner->form, guess_digits_of(guess, guess->is_live[1], DIALECT_CELLS - 1));
    return g_strdup_printf("a move to a free cell, from %s to %s", first, last);
}

static gboolean wait_for_client(Lab *lab)
{
    g_autofree char *expected = expectation(lab->learner);
    return lab_wait(lab, expected);
}

static void fail_with(Lab *lab, const char *cure)
{
    g_autofree char *expected = expectation(lab->learner);
    lab_fail(lab, expected, cure);
}

/* Words where a move was due. */
static void end_on_words(Lab *lab)
{
    lab_consume(lab, lab->input.length);
    if (farewell_is_known(lab->input.bytes, lab->input.length)) {
        lab_quit(lab);
        return;
    }
    g_autofree char *cure = cure_for_bytes(&lab->script, lab->input.bytes, lab->input.length);
    fail_with(lab, cure);
}

static gboolean drop_blanks(Lab *lab)
{
    size_t count = 0;
    while (count < lab->input.length && g_ascii_isspace(lab->input.bytes[count]))
        count++;
    if (count > 0)
        lab_consume(lab, count);
    return count > 0;
}

/* The name was a line after all, and its end came late: finish our own line too. */
static gboolean take_late_line_end(Lab *lab)
{
    drop_blanks(lab);
    lab_send(lab, "\n", 1);
    peer_settle_guess(lab->peer, &lab->script.board);
    stated_switch_to_lines(lab);
    return TRUE;
}

static gboolean learn_form(Lab *lab)
{
    const PendingInput *input = &lab->input;
    if (input->bytes[0] == '\n' || input->bytes[0] == '\r')
        return take_late_line_end(lab);

    Form form = {0};
    const char *line_end = memchr(input->bytes, '\n', input->length);
    size_t length = line_end ? (size_t)(line_end - input->bytes) + 1 : input->length;
    gboolean is_move = form_learn(&form, input->bytes, length, lab->script.names[SIDE_CLIENT]);
    if (!line_end &&
        !lab_is_quiet(lab, form.n_digits == 2 ? LIMIT_LAB_QUIET_MS : LIMIT_HALF_PAIR_MS))
        return FALSE;
    if (is_move) {
        lab->learner->form = form;
        lab->learner->guess = guess_start(form.n_digits);
    } else {
        end_on_words(lab);
    }
    return TRUE;
}

static void note_guessing(Lab *lab)
{
    const Form *form = &lab->learner->form;
    g_autofree char *example = text_quote(form->text, (gssize)form->length);
    g_autofree char *dialects = form_dialect_names(form);
    session_note(lab->session, "lab-guessing",
                 "%s moved %s, which may count from 0 or from 1; until a 0 or a %d tells, the "
                 "house keeps in step first and can be beaten; with --dialect %s it plays freely, "
                 "and at --house best is unbeatable",
                 lab->name, example, form->n_digits == 1 ? 9 : 3, dialects ?: "FILE");
}

/* Tells the hub what has just become of a guess. */
static void publish(Lab *lab)
{
    const Guess *guess = &lab->learner->guess;
    if (guess_is_settled(guess)) {
        session_note(lab->session, "lab-settled", "%s counts from %d", lab->name,
                     guess_base(guess));
        peer_settle_guess(lab->peer, guess_board(guess));
        return;
    }
    peer_show_guess(lab->peer, guess_board(guess));
    if (guess_count_finished(guess) == N_READINGS)
        peer_conclude_guess(lab->peer);
}

static void reply_in_step(Lab *lab)
{
    Auto *learner = lab->learner;
    Hub *hub = session_hub(lab->session);
    g_autoptr(Solver) solver = solver_new();
    learner->reply =
        guess_choose_reply(&learner->guess, hub_settings(hub)->house_level, solver, &learner->rng);
    guess_play(&learner->guess, learner->reply);
}

static void take_move(Lab *lab)
{
    Auto *learner = lab->learner;
    Guess *guess = &learner->guess;
    Digits digits = form_digits(&learner->form, lab->input.bytes);
    gboolean was_settled = guess_is_settled(guess);
    lab_consume(lab, learner->form.length);
    learner->has_answered = FALSE;
    if (!guess_play(guess, digits)) {
        gboolean is_cell = guess_move_of(guess, guess_base(guess), digits) != MOVE_NONE;
        fail_with(lab, is_cell ? CURE_TAKEN_CELL
                               : "no cell has that number; if its cells are not numbered in "
                                 "order, " CURE_DIALECT_FILE);
        return;
    }
    if (was_settled) {
        lab_play(lab, guess_move_of(guess, guess_base(guess), digits));
        return;
    }
    if (!guess_is_settled(guess) && !learner->has_moved)
        note_guessing(lab);
    learner->has_moved = TRUE;
    if (!guess_is_settled(guess) && guess_count_finished(guess) == 0)
        reply_in_step(lab);
    publish(lab);
}

/* Any words will do for a rematch, since it is the next move that starts one. */
static void take_answer(Lab *lab)
{
    Auto *learner = lab->learner;
    size_t length = form_find_last_moves(&learner->form, lab->input.bytes, lab->input.length,
                                         lab->script.names[SIDE_CLIENT]);
    size_t kept = learner->has_answered ? learner->answer_length : 0;
    size_t added = MIN(length, sizeof learner->answer - kept);
    memcpy(learner->answer + kept, lab->input.bytes, added);
    learner->answer_length = kept + added;
    learner->has_answered = TRUE;
    lab_consume(lab, length);
    if (lab->phase == PHASE_PLAYING) {
        guess_keep_finished(&learner->guess);
        publish(lab);
    }
    /* These words may be a message of their own, or the rest of the last. */
    if (length == lab->input.length && (farewell_is_known(lab->input.bytes, length) ||
                                        farewell_is_known(learner->answer, learner->answer_length)))
        lab_quit(lab);
}

/* Words that it has used before, and then a move: there is no need to wait for their end. */
static gboolean repeats_answer(const Lab *lab)
{
    const Auto *learner = lab->learner;
    size_t length = learner->answer_length;
    return lab->input.length == length + learner->form.length &&
           memcmp(lab->input.bytes, learner->answer, length) == 0 &&
           form_fit(&learner->form, lab->input.bytes + length, learner->form.length) == FIT_WHOLE;
}

/* An answer in digits, such as 1 or 0, may look like half of a pair, or like a move to no cell. */
static gboolean may_be_numeric_answer(const Lab *lab, Fit fit)
{
    const Auto *learner = lab->learner;
    if (lab->phase != PHASE_OVER || learner->has_answered || fit == FIT_NONE)
        return FALSE;
    if (fit == FIT_PARTLY)
        return TRUE;
    Guess next = learner->guess;
    guess_next_match(&next);
    return !guess_play(&next, form_digits(&learner->form, lab->input.bytes));
}

static gboolean take_numeric_answer(Lab *lab, Fit fit)
{
    if (fit == FIT_PARTLY && !lab_is_quiet(lab, LIMIT_HALF_PAIR_MS))
        return FALSE;
    lab_consume(lab, MIN(lab->input.length, lab->learner->form.length));
    lab->learner->has_answered = TRUE;
    lab->learner->answer_length = 0;
    return TRUE;
}

static gboolean listen_to_client(Lab *lab)
{
    Auto *learner = lab->learner;
    Fit fit = form_fit(&learner->form, lab->input.bytes, lab->input.length);
    if (may_be_numeric_answer(lab, fit))
        return take_numeric_answer(lab, fit);
    if (fit == FIT_WHOLE && lab->phase == PHASE_OVER) {
        guess_next_match(&learner->guess);
        lab_ask_again(lab);
    } else if (fit == FIT_WHOLE) {
        take_move(lab);
    } else if (fit == FIT_PARTLY && !lab->input.has_ended) {
        return wait_for_client(lab);
    } else if (drop_blanks(lab)) {
        return TRUE;
    } else if (!repeats_answer(lab) && !lab_is_quiet(lab, LIMIT_LAB_QUIET_MS)) {
        return FALSE;
    } else if (guess_count_finished(&learner->guess) > 0 && fit == FIT_NONE) {
        take_answer(lab);
    } else if (lab->phase == PHASE_OVER) {
        lab_quit(lab);
    } else {
        end_on_words(lab);
    }
    return TRUE;
}

/* Once the reading is settled, the house plays as it does for anyone. */
static void take_hubs_move(Lab *lab)
{
    Auto *learner = lab->learner;
    Guess *guess = &learner->guess;
    int ply = guess_board(guess)->n_moves;
    if (guess_is_settled(guess) && lab->phase != PHASE_ASKING && lab->board.n_moves > ply) {
        learner->reply = guess_digits_of(guess, guess_base(guess), lab->board.moves[ply]);
        guess_play(guess, learner->reply);
    }
}

/* The rest of "Play Again" or "Fun Times" is awaited however long it takes. */
static gboolean starts_labs_answer(const Lab *lab)
{
    Script answering = lab->script;
    answering.stage = STAGE_ANSWER;
    LabInput input = {lab->input.bytes, lab->input.length, .flow = FLOW_OPEN};
    return !lab->input.has_ended && script_read(&answering, &input).status == HEARD_NOTHING;
}

gboolean auto_step(Lab *lab)
{
    Auto *learner = lab->learner;
    take_hubs_move(lab);
    if (learner->reply != NO_REPLY) {
        if (!lab_may_send(lab))
            return FALSE;
        Form reply = form_for_reply(&learner->form);
        form_spell(&reply, learner->reply);
        lab_send(lab, reply.text, reply.length);
        learner->reply = NO_REPLY;
        return TRUE;
    }
    if (lab->farewell || lab->phase == PHASE_ASKING)
        return lab_wait(lab, NULL);
    /* The clock has ended a match that only the likelier reading had finished: nobody knows
     * which match a move would now belong to. */
    if (lab->phase == PHASE_OVER && !guess_is_settled(&learner->guess) &&
        guess_count_finished(&learner->guess) < N_READINGS) {
        lab_quit(lab);
        return TRUE;
    }
    if (lab->input.length == 0 || starts_labs_answer(lab))
        return wait_for_client(lab);
    return learner->form.n_digits == 0 ? learn_form(lab) : listen_to_client(lab);
}
