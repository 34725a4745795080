/* Diagnoses a program that sends nothing, or closes. A crash, a wait in recv() and a slow person
 * look much alike from here, so the advice gives each cause that fits. The words for a client are
 * the daemon's, from proto/lab/silence.h. */
#include "proto/lab/quit_message.h"
#include "proto/lab/silence.h"
#include "tools/check/diagnosis.h"
#include "tools/check/probes.h"

#define SEE_ERROR "the error message in its console names the line"
#define SETTING_AGAIN "a dialect file with your program's own words under \"again\" and \"quit\""
#define ADVICE_OTHER_WORD                                                                          \
    "it waits for another word, such as \"y\": compare the message with exactly \"Play Again\""
#define ALSO_MISSED_END                                                                            \
    "It may also have missed that the last match was over: test for a win and for a full board "   \
    "after every move"

#define TRIAL_GAME_OVER "Game Over"
#define TRIAL_YES "y"

static gboolean tests_client(const SeriesTest *test)
{
    return test->conv.checker->own_side == SIDE_HOST;
}

static Silence silence_of(const SeriesTest *test, gboolean has_closed)
{
    const Script *script = &test->conv.script;
    guint n_finished = (guint)test->n_rematches + (script->board.outcome != OUTCOME_OPEN);
    return (Silence){.script = script,
                     .n_finished = n_finished,
                     .has_closed = has_closed,
                     .answered_kinds = test->answered_kinds};
}

static Advice client_advice(const SeriesTest *test, gboolean has_closed)
{
    Silence silence = silence_of(test, has_closed);
    return silence_advice(&silence);
}

static gboolean client_may_wait_for(const SeriesTest *test, SilenceKind kind)
{
    Silence silence = silence_of(test, FALSE);
    return tests_client(test) && !conv_is_our_turn(&test->conv) && silence_kind(&silence) == kind;
}

void diagnose_note_answer(SeriesTest *test)
{
    Silence silence = silence_of(test, FALSE);
    test->answered_kinds |= SILENCE_BIT(silence_kind(&silence));
}

static gboolean rematches_work(const SeriesTest *test)
{
    return report_has(test->report, CHECK_REMATCH, STATUS_PASS);
}

static gboolean is_full(const Board *board)
{
    return board->n_moves == DIALECT_CELLS;
}

static Diagnosis in_opening(const SeriesTest *test, gboolean has_closed)
{
    Diagnosis diagnosis = {.check = CHECK_NAMES, "in the name exchange"};
    if (conv_is_our_turn(&test->conv))
        diagnosis.advice.change = "your program left before the names were exchanged. Keep the "
                                  "socket open for the whole series. If it crashed, " SEE_ERROR;
    else if (tests_client(test))
        diagnosis.advice = client_advice(test, has_closed);
    else if (has_closed)
        diagnosis.advice =
            (Advice){.change = "your host turned the checker away, or crashed on the name "
                               "\"" CHECKER_NAME "\". It should take any name of letters and "
                               "digits, and send its own. If it crashed, " SEE_ERROR,
                     "a dialect file with the \"name\" that it wants"};
    else
        diagnosis.advice =
            (Advice){.change = "either your host does not send its name, or it is still "
                               "reading the client's, which has no newline after it. Call "
                               "recv() once, and then send the host's name",
                     "a dialect file with the \"reply\" that it sends, [] for none"};
    return diagnosis;
}

/* A full board is the likelier cause of a crash than a line on it, until a tie has gone well. */
static Check check_for_crash(const SeriesTest *test)
{
    gboolean is_untested = is_full(&test->conv.script.board) &&
                           !report_has(test->report, CHECK_STOPS_AT_TIE, STATUS_PASS);
    return is_untested ? CHECK_STOPS_AT_TIE : series_test_stop_check(test);
}

/* It closed where it should wait for our words about a rematch. Until one rematch has worked, it
 * may simply play one match only. */
static Diagnosis closed_before_our_answer(const SeriesTest *test)
{
    Diagnosis diagnosis = {.check = check_for_crash(test), "when the match was over"};
    if (test->n_rematches == 0 && diagnosis.check != CHECK_STOPS_AT_TIE)
        diagnosis.check = CHECK_REMATCH;
    diagnosis.advice.change =
        diagnosis.check == CHECK_STOPS_AT_TIE
            ? "your program probably crashed on the full board: " SEE_ERROR
              ". Test for a full board after every move, before you choose or ask for the next"
            : "your program may have crashed when the match ended: " SEE_ERROR;
    diagnosis.also = "If it did not crash, it left too early: after each match, wait for \"Play "
                     "Again\" or \"Fun Times\"";
    return diagnosis;
}

static Diagnosis after_match(const SeriesTest *test, gboolean has_closed)
{
    const Conversation *conv = &test->conv;
    if (conv_is_our_turn(conv) && conv_we_move_first(conv))
        return closed_before_our_answer(test);
    gboolean was_silent = !has_closed || conv_was_kept_waiting(conv);
    Check stop = was_silent ? series_test_stop_check(test) : check_for_crash(test);
    Diagnosis diagnosis = {
        .check = stop, "when the match was over", {.change = ADVICE_TEST_FOR_END}};
    if (!was_silent)
        diagnosis.advice.change = "your program may have crashed when the match ended: " SEE_ERROR;
    else if (client_may_wait_for(test, SILENCE_GAME_OVER))
        diagnosis.advice = client_advice(test, has_closed);
    if (!has_closed)
        return diagnosis;

    diagnosis.also = "If you chose not to play again, send \"Fun Times\" before closing the socket";
    gboolean is_ending_cleared =
        report_has(test->report, stop, STATUS_PASS) ||
        (!was_silent && test->n_rematches == 0 && stop != CHECK_STOPS_AT_TIE);
    if (is_ending_cleared || test->was_asked_to_quit)
        diagnosis.check = CHECK_QUIT;
    return diagnosis;
}

/* A program that misses the end shows it by moving, unless it moved last or no cell is free. */
static gboolean may_have_missed_end(const SeriesTest *test)
{
    return test->last_stop == CHECK_STOPS_AT_WIN || is_full(&test->last_board);
}

/* We have asked for a rematch, and it has not moved in it. */
static Diagnosis after_our_again(const SeriesTest *test, gboolean has_closed)
{
    if (rematches_work(test))
        return (Diagnosis){.check = test->last_stop,
                           "at the start of the next match",
                           {.change = ADVICE_TEST_FOR_END},
                           has_closed ? "If it did notice, it crashed or left just afterwards; "
                                        "after a crash, " SEE_ERROR
                                      : NULL};
    Diagnosis diagnosis = {.check = CHECK_REMATCH,
                           "after the checker asked for a rematch",
                           .advice.setting = SETTING_AGAIN,
                           .also = may_have_missed_end(test) ? ALSO_MISSED_END : NULL};
    diagnosis.advice.change =
        test->conv.script.board.n_moves == 0
            ? "your program did not take up the rematch. Either it crashed there (" SEE_ERROR
              "), or " ADVICE_OTHER_WORD
            : "your program did not answer the first move of the rematch. Either " ADVICE_OTHER_WORD
              ". Or it still has the last match's marks: " ADVICE_CLEAR_BOARD;
    return diagnosis;
}

/* The first move of the match is its own. */
static Diagnosis before_its_opening(const SeriesTest *test, gboolean has_closed)
{
    gboolean is_rematch = test->n_rematches > 0;
    Diagnosis diagnosis = {.check = is_rematch && has_closed ? CHECK_REMATCH : CHECK_FIRST_MOVE,
                           is_rematch ? "after it had asked for a rematch"
                                      : "when the first move was its own"};
    gboolean has_crashed = has_closed && !conv_was_kept_waiting(&test->conv);
    if (is_rematch && has_crashed)
        diagnosis.advice.change = "unless you closed it yourself, your program crashed while "
                                  "starting the next match: " SEE_ERROR;
    else if (tests_client(test) && (!is_rematch || client_may_wait_for(test, SILENCE_ECHO)))
        diagnosis.advice = client_advice(test, has_closed);
    else
        diagnosis.advice.change = "your program plays X, so it moves first in every match, "
                                  "whoever won the last. Send that move without calling recv()";
    return diagnosis;
}

static Advice advice_in_match(const SeriesTest *test, gboolean has_closed)
{
    const Conversation *conv = &test->conv;
    gboolean is_mixed = advice_has_mixed_line(&conv->script.board);
    if (tests_client(test) && !conv_is_our_turn(conv))
        return client_advice(test, has_closed);
    if (tests_client(test) && test->n_rematches == 0 && conv->script.board.n_moves == 1)
        return (Advice){
            .change = "your client may have taken the host's name for a move: call recv() once "
                      "for that name before you play. Or it crashed just after sending its "
                      "move: " SEE_ERROR,
            "a dialect file with \"reply\": [] (no name is sent)"};
    if (tests_client(test) && is_mixed)
        return (Advice){.change = "if your client crashed, " SEE_ERROR
                                  ". If it says that the match is over, " ADVICE_MIXED_LINE,
                        ADVICE_HOST_NAME};
    if (!tests_client(test) && !test->has_moved)
        return (Advice){
            .change = "your host probably cannot read the checker's move, because it spells moves "
                      "in another way or counts cells from another number. Say how with --dialect, "
                      "such as digits0 for 0 to 8, or comma0 for 0,0 to 2,2; --list-dialects shows "
                      "them all. If the spelling is right and it crashed, " SEE_ERROR};
    return (Advice){
        .change = "if your program crashed, " SEE_ERROR ". If it shows another board than the "
                  "moves above, give the --dialect that numbers the cells as it does. If it says "
                  "that the match is over, check its test for a win"};
}

Diagnosis diagnose_silence(const SeriesTest *test, gboolean has_closed)
{
    const Conversation *conv = &test->conv;
    if (conv->script.stage <= STAGE_REPLY)
        return in_opening(test, has_closed);
    if (conv->script.board.outcome != OUTCOME_OPEN)
        return after_match(test, has_closed);
    if (!test->has_moved && !conv_we_move_first(conv))
        return before_its_opening(test, has_closed);
    if (!test->has_moved && test->n_rematches > 0)
        return after_our_again(test, has_closed);
    if (test->n_rematches == 1)
        return (Diagnosis){
            .check = CHECK_REMATCH,
            "in the middle of the first rematch",
            {.change = "your program may still have the last match's marks: " ADVICE_CLEAR_BOARD
                       ". If it crashed, " SEE_ERROR},
            advice_has_mixed_line(&conv->script.board) ? ALSO_MIXED_LINE : NULL};
    gboolean may_have_crashed = has_closed && client_may_wait_for(test, SILENCE_FIRST_REPLY);
    return (Diagnosis){.check = CHECK_LEGAL_MOVES,
                       test->has_moved ? "in the middle of a match" : "when its first move was due",
                       advice_in_match(test, has_closed),
                       may_have_crashed ? "If it crashed, " SEE_ERROR : NULL};
}

static void send_words(Conversation *conv, const char *words)
{
    g_autofree char *message = g_strconcat(words, conv->script.dialect->terminator, NULL);
    conv_send(conv, message);
}

static gboolean responds(Conversation *conv)
{
    return conv_expect_silence(conv, probe_timeout_ms(conv)) == RECEIVED_OUT_OF_TURN;
}

static gboolean responds_with_move(Conversation *conv)
{
    return responds(conv) && conv_is_a_move(conv, conv->sock.input->str, conv->sock.input->len);
}

static const char *try_game_over(Conversation *conv, Diagnosis *diagnosis)
{
    const GString *input = conv->sock.input;
    send_words(conv, TRIAL_GAME_OVER);
    if (responds(conv) &&
        (is_again_message(input->str, input->len) || is_quit_message(input->str, input->len)))
        diagnosis->advice.change =
            "after its own last move, your client waits for a message such as \"Game Over\": it "
            "went on as soon as it got one. The lab's host sends none, so remove that recv()";
    return TRIAL_GAME_OVER;
}

static const char *try_echo(Conversation *conv, Diagnosis *diagnosis)
{
    const char *again = dialect_phrases(conv->script.dialect, PHRASE_AGAIN)[0];
    send_words(conv, again);
    if (responds_with_move(conv)) {
        diagnosis->check = CHECK_REMATCH;
        diagnosis->advice.change =
            "your client waits for the host to echo (send back) its \"Play Again\": it moved as "
            "soon as it got that. The lab's host sends no echo, so remove that recv()";
    }
    return again;
}

static const char *try_other_word(Conversation *conv, Diagnosis *diagnosis)
{
    Script afresh = conv->script;
    afresh.board = board_start(afresh.board.rules);
    g_autofree char *move = script_spell(&afresh, conv->script.board.moves[0]);
    send_words(conv, TRIAL_YES);
    conv_send(conv, move);
    if (responds_with_move(conv)) {
        diagnosis->advice.change =
            "your program waits for \"y\", and played on as soon as it got that. In the lab the "
            "user types y, but the message is \"Play Again\": compare with those words";
        diagnosis->also = NULL;
    }
    return TRIAL_YES;
}

const char *diagnose_by_trial(SeriesTest *test, Diagnosis *diagnosis)
{
    Conversation *conv = &test->conv;
    if (client_may_wait_for(test, SILENCE_GAME_OVER))
        return try_game_over(conv, diagnosis);
    if (client_may_wait_for(test, SILENCE_ECHO))
        return try_echo(conv, diagnosis);
    if (test->n_rematches == 1 && !test->has_moved && conv->script.stage == STAGE_MOVE &&
        conv->script.board.n_moves == 1)
        return try_other_word(conv, diagnosis);
    return NULL;
}
