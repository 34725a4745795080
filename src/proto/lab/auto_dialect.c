/* Hosts a lab client in the `auto` dialect, from the first move on. move_format.h learns how it
 * writes moves, and guess.h works out whether it numbers cells from 0 or from 1. */
#include "proto/lab/advice.h"
#include "proto/lab/guess.h"
#include "proto/lab/lab.h"
#include "proto/lab/quit_message.h"
#include "proto/line.h"

#include <string.h>

#define NO_REPLY (-1)

struct AutoDialect {
    MoveFormat format;
    NumberingGuess guess;
    MoveDigits reply; /* Played, and still to be sent. */
    gboolean has_moved;
    gboolean has_answered;         /* Since its latest move. */
    char answer[LIMIT_FORM_BYTES]; /* Its latest words between matches; not terminated. */
    size_t answer_length;
    Rng rng;
};

AutoDialect *auto_dialect_new(guint64 seed)
{
    AutoDialect *learner = g_new(AutoDialect, 1);
    *learner = (AutoDialect){.reply = NO_REPLY, .rng = rng_from_seed(seed)};
    return learner;
}

void auto_dialect_fill_view(const AutoDialect *learner, Script *view)
{
    const NumberingGuess *guess = &learner->guess;
    if (learner->format.n_digits == 0 || learner->has_answered)
        return;
    view->board = *guess_board(guess);
    /* The less likely reading counts where it alone explains an answer. */
    int other = !guess_base(guess);
    if (guess->is_live[other] && view->board.outcome == OUTCOME_OPEN &&
        advice_has_mixed_line(&guess->boards[other]))
        view->board = guess->boards[other];
    if (view->board.outcome != OUTCOME_OPEN)
        view->stage = STAGE_ANSWER;
}

static char *quote_move(MoveFormat format, MoveDigits digits)
{
    move_format_spell(&format, digits);
    return line_quote(format.text, format.length);
}

static char *expectation(const AutoDialect *learner)
{
    const NumberingGuess *guess = &learner->guess;
    if (learner->format.n_digits == 0)
        return g_strdup("a move of one digit or two, such as \"5\", \"1,1\" or \"b5\"");
    g_autofree char *first =
        quote_move(learner->format, guess_digits_of(guess, !guess->is_live[0], 0));
    g_autofree char *last =
        quote_move(learner->format, guess_digits_of(guess, guess->is_live[1], DIALECT_CELLS - 1));
    return g_strdup_printf("a move to a free cell, from %s to %s", first, last);
}

static gboolean wait_for_client(LabHandler *lab)
{
    Script view = lab_view(lab);
    g_autofree char *expected =
        view.stage == STAGE_ANSWER ? script_expectation(&view) : expectation(lab->learner);
    return lab_wait(lab, expected);
}

static void fail_with(LabHandler *lab, Advice advice)
{
    g_autofree char *expected = expectation(lab->learner);
    lab_fail(lab, expected, advice);
}

/* Handles text that is not a move where a move was due: a quit message, or else a mistake. */
static void end_on_words(LabHandler *lab)
{
    lab_consume(lab, lab->input.length);
    if (is_quit_message(lab->input.bytes, lab->input.length)) {
        lab_quit(lab);
        return;
    }
    Script view = lab_view(lab);
    fail_with(lab, advice_on_message(&view, lab->input.bytes, lab->input.length));
}

static gboolean drop_blanks(LabHandler *lab)
{
    size_t count = 0;
    while (count < lab->input.length && g_ascii_isspace(lab->input.bytes[count]))
        count++;
    if (count > 0)
        lab_consume(lab, count);
    return count > 0;
}

static gboolean learn_format(LabHandler *lab)
{
    const PendingInput *input = &lab->input;
    if (input->bytes[0] == '\n' || input->bytes[0] == '\r') {
        /* The name was a line after all, and its end came late: finish our own line too. */
        drop_blanks(lab);
        lab_send(lab, "\n", 1);
        peer_confirm_board(lab->peer, &lab->script.board);
        lab_switch_to_lines(lab);
        return TRUE;
    }

    MoveFormat format = {0};
    const char *line_end = memchr(input->bytes, '\n', input->length);
    size_t length = line_end ? (size_t)(line_end - input->bytes) + 1 : input->length;
    gboolean is_move =
        move_format_learn(&format, input->bytes, length, lab->script.names[SIDE_CLIENT]);
    if (!line_end &&
        !lab_is_quiet(lab, format.n_digits == 2 ? LIMIT_LAB_QUIET_MS : LIMIT_HALF_PAIR_MS))
        return FALSE;
    if (is_move) {
        lab->learner->format = format;
        lab->learner->guess = guess_start(format.n_digits);
    } else {
        end_on_words(lab);
    }
    return TRUE;
}

static void note_guessing(LabHandler *lab)
{
    if (hub_settings(session_hub(lab->session))->house_level != LEVEL_BEST ||
        !session_may_notice(lab->session, NOTICE_GUESSING))
        return;
    const MoveFormat *format = &lab->learner->format;
    g_autofree char *example = line_quote(format->text, format->length);
    g_autofree char *dialects = move_format_dialect_names(format);
    session_note(lab->session, "lab-guessing",
                 "%s moved %s, so it is not yet known whether that program counts cells from 0 or "
                 "from 1. Nothing is wrong with it. For the operator only: until it sends a 0 or a "
                 "%d, the built-in bot picks moves that suit both numberings, and can be beaten. "
                 "With --dialect %s it is unbeatable",
                 lab->name, example, format->n_digits == 1 ? 9 : 3, dialects ?: "FILE");
}

/* Reports the state of the guess to the hub: settled, or still provisional. */
static void publish(LabHandler *lab)
{
    const NumberingGuess *guess = &lab->learner->guess;
    if (guess_is_settled(guess)) {
        if (session_settings(lab->session)->trace)
            session_note(lab->session, "lab-settled", "%s counts from %d", lab->name,
                         guess_base(guess));
        peer_confirm_board(lab->peer, guess_board(guess));
        return;
    }
    peer_show_provisional_board(lab->peer, guess_board(guess));
    if (guess_count_finished(guess) == N_READINGS)
        peer_end_provisional_match(lab->peer);
}

static void reply_for_both_readings(LabHandler *lab)
{
    AutoDialect *learner = lab->learner;
    Hub *hub = session_hub(lab->session);
    g_autoptr(Solver) solver = solver_new();
    learner->reply =
        guess_choose_reply(&learner->guess, hub_settings(hub)->house_level, solver, &learner->rng);
    guess_play(&learner->guess, learner->reply);
}

static void take_move(LabHandler *lab)
{
    AutoDialect *learner = lab->learner;
    NumberingGuess *guess = &learner->guess;
    MoveDigits digits = move_format_digits(&learner->format, lab->input.bytes);
    gboolean was_settled = guess_is_settled(guess);
    lab_consume(lab, learner->format.length);
    learner->has_answered = FALSE;
    lab->has_played_on |= guess_count_finished(guess) > 0;
    if (!guess_play(guess, digits)) {
        Move move = guess_move_of(guess, guess_base(guess), digits);
        Advice no_cell = {"no cell has that number. Number the nine cells in order, as expected",
                          "a dialect file with your program's own \"cells\""};
        fail_with(lab, move == MOVE_NONE ? no_cell : lab_advice_on_taken_cell(lab, move));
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
        reply_for_both_readings(lab);
    publish(lab);
}

/* Any words will do for a rematch, since it is the next move that starts one. */
static void take_answer(LabHandler *lab)
{
    AutoDialect *learner = lab->learner;
    size_t length = move_format_find_last_moves(&learner->format, lab->input.bytes,
                                                lab->input.length, lab->script.names[SIDE_CLIENT]);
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
    if (length == lab->input.length && (is_quit_message(lab->input.bytes, length) ||
                                        is_quit_message(learner->answer, learner->answer_length)))
        lab_quit(lab);
}

/* Whether the input is the client's previous answer and then a move, so that nothing more need be
 * awaited. */
static gboolean repeats_answer(const LabHandler *lab)
{
    const AutoDialect *learner = lab->learner;
    size_t length = learner->answer_length;
    return lab->input.length == length + learner->format.length &&
           memcmp(lab->input.bytes, learner->answer, length) == 0 &&
           move_format_match(&learner->format, lab->input.bytes + length, learner->format.length) ==
               FORMAT_COMPLETE;
}

/* An answer in digits, such as 1 or 0, may look like half of a pair, or like a move to no cell. */
static gboolean may_be_numeric_answer(const LabHandler *lab, FormatMatch match)
{
    const AutoDialect *learner = lab->learner;
    if (lab->phase != PHASE_OVER || learner->has_answered || match == FORMAT_MISMATCH)
        return FALSE;
    if (match == FORMAT_PARTIAL)
        return TRUE;
    NumberingGuess next = learner->guess;
    guess_next_match(&next);
    return !guess_play(&next, move_format_digits(&learner->format, lab->input.bytes));
}

static gboolean take_numeric_answer(LabHandler *lab, FormatMatch match)
{
    if (match == FORMAT_PARTIAL && !lab_is_quiet(lab, LIMIT_HALF_PAIR_MS))
        return FALSE;
    lab_consume(lab, MIN(lab->input.length, lab->learner->format.length));
    lab->learner->has_answered = TRUE;
    lab->learner->answer_length = 0;
    return TRUE;
}

static gboolean listen_to_client(LabHandler *lab)
{
    AutoDialect *learner = lab->learner;
    FormatMatch match = move_format_match(&learner->format, lab->input.bytes, lab->input.length);
    if (may_be_numeric_answer(lab, match))
        return take_numeric_answer(lab, match);
    if (match == FORMAT_COMPLETE && lab->phase == PHASE_OVER) {
        lab->has_played_on = !learner->has_answered;
        guess_next_match(&learner->guess);
        lab_ask_again(lab);
    } else if (match == FORMAT_COMPLETE) {
        take_move(lab);
    } else if (match == FORMAT_PARTIAL && !lab->input.has_ended) {
        return wait_for_client(lab);
    } else if (drop_blanks(lab)) {
        return TRUE;
    } else if (!repeats_answer(lab) && !lab_is_quiet(lab, LIMIT_LAB_QUIET_MS)) {
        return FALSE;
    } else if (guess_count_finished(&learner->guess) > 0 && match == FORMAT_MISMATCH) {
        take_answer(lab);
    } else if (lab->phase == PHASE_OVER) {
        lab_end_series(lab, ENDING_CLOSED, "the connection closed in the middle of a move");
        lab_quit(lab);
    } else {
        end_on_words(lab);
    }
    return TRUE;
}

/* Once the reading is settled, the house plays as it does for anyone. */
static void take_house_move(LabHandler *lab)
{
    AutoDialect *learner = lab->learner;
    NumberingGuess *guess = &learner->guess;
    int ply = guess_board(guess)->n_moves;
    if (guess_is_settled(guess) && lab->phase != PHASE_AWAITING_MATCH && lab->board.n_moves > ply) {
        learner->reply = guess_digits_of(guess, guess_base(guess), lab->board.moves[ply]);
        guess_play(guess, learner->reply);
    }
}

/* Whether the input starts "Play Again" or "Fun Times", whose rest is awaited however long it
 * takes. */
static gboolean starts_standard_answer(const LabHandler *lab)
{
    Script answering = lab->script;
    answering.stage = STAGE_ANSWER;
    LabInput input = {lab->input.bytes, lab->input.length, .input_state = INPUT_OPEN};
    return !lab->input.has_ended && script_read(&answering, &input).status == PARSE_INCOMPLETE;
}

gboolean auto_dialect_step(LabHandler *lab)
{
    AutoDialect *learner = lab->learner;
    take_house_move(lab);
    if (learner->reply != NO_REPLY) {
        if (!lab_may_send(lab))
            return FALSE;
        MoveFormat reply = move_format_for_reply(&learner->format);
        move_format_spell(&reply, learner->reply);
        lab_send(lab, reply.text, reply.length);
        learner->reply = NO_REPLY;
        return TRUE;
    }
    if (lab->end_reason || lab->phase == PHASE_AWAITING_MATCH)
        return lab_wait(lab, NULL);
    /* The clock has ended a match that only the likelier reading had finished: nobody knows
     * which match a move would now belong to. */
    if (lab->phase == PHASE_OVER && !guess_is_settled(&learner->guess) &&
        guess_count_finished(&learner->guess) < N_READINGS) {
        lab_end_series(lab, ENDING_TIMEOUT, "the client sent nothing more in time");
        lab_quit(lab);
        return TRUE;
    }
    if (lab->input.length == 0 || starts_standard_answer(lab))
        return wait_for_client(lab);
    return learner->format.n_digits == 0 ? learn_format(lab) : listen_to_client(lab);
}
