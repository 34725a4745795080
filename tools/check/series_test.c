#include "tools/check/series_test.h"

#include "proto/line.h"
#include "tools/check/diagnosis.h"
#include "tools/check/name_check.h"
#include "tools/check/probes.h"
#include "tools/check/warnings.h"

#include <string.h>

/* A win, a loss and a tie take as many matches. */
#define N_ENDINGS 3

typedef enum {
    STEP_CONTINUE,
    STEP_ENDED,
    STEP_FAILED,
} TestStep;

Check series_test_stop_check(const SeriesTest *test)
{
    const Conversation *conv = &test->conv;
    Seat winner = outcome_winner(conv->script.board.outcome);
    if (winner == SEAT_NONE)
        return CHECK_STOPS_AT_TIE;
    return winner == script_seat(&conv->script, conv->checker->own_side) ? CHECK_STOPS_AT_LOSS
                                                                         : CHECK_STOPS_AT_WIN;
}

const char *describe_ending(Check stop_check)
{
    if (stop_check == CHECK_STOPS_AT_TIE)
        return "the board was full";
    return stop_check == CHECK_STOPS_AT_WIN ? "it had won" : "it had lost";
}

/* What the user is told when a match ends. */
static const char *announcement(const SeriesTest *test)
{
    Check check = series_test_stop_check(test);
    if (check == CHECK_STOPS_AT_TIE)
        return "The match is a tie.";
    return check == CHECK_STOPS_AT_WIN ? "You have won." : "You have lost.";
}

static void pass_stop(SeriesTest *test)
{
    g_autofree char *text = g_strconcat("it stopped when ", describe_ending(test->last_stop), NULL);
    report_pass(test->report, test->last_stop, text);
}

static void record_ending(SeriesTest *test)
{
    test->last_board = test->conv.script.board;
    test->last_stop = series_test_stop_check(test);
    test->has_reached[test->last_stop] = TRUE;
    if (test->n_rematches > 0)
        report_pass(test->report, CHECK_REMATCH, "it played a rematch on a clean board");
}

static gboolean has_enough(const SeriesTest *test)
{
    return planner_has_seen_all(test->planner) ||
           test->n_rematches + 1 >= LIMIT_CHECK_STEERED_MATCHES;
}

/* The checker also hangs up on a client that would play for ever. */
static void start_rematch(SeriesTest *test)
{
    test->will_hang_up = test->conv.checker->ending == ENDING_DISCONNECT
                             ? has_enough(test)
                             : test->n_rematches + 1 == LIMIT_CHECK_MATCHES;
    test->n_rematches++;
    test->has_moved = FALSE;
}

/* Where the host plays X, a client declines a rematch by saying that it quits. */
static gboolean may_leave(const SeriesTest *test)
{
    const Conversation *conv = &test->conv;
    return conv->checker->own_side == SIDE_HOST && conv_we_move_first(conv) &&
           (conv->script.stage == STAGE_ANSWER || (test->n_rematches > 0 && !test->has_moved));
}

static TestStep handle_failure(SeriesTest *test, ReceivedKind kind)
{
    diagnose_failure(test, kind);
    return STEP_FAILED;
}

/* Some programs send their reply to `again` before they have read it. */
static gboolean has_replied_early(const Conversation *conv)
{
    if (conv->script.stage != STAGE_ANSWER && conv->script.stage != STAGE_DONE)
        return FALSE;
    Script replying = conv->script;
    replying.stage = STAGE_AGAIN_REPLY;
    return script_phrases(&replying)[0] && conv_input_reads_as(conv, &replying, CHOICE_NONE);
}

static gboolean has_sent_quit(const Conversation *conv)
{
    Script answering = conv->script;
    answering.stage = STAGE_ANSWER;
    return conv_input_reads_as(conv, &answering, CHOICE_QUIT);
}

static ReceivedKind watch_after_quit(Conversation *conv)
{
    ReceivedKind kind = conv_expect_silence(conv, probe_timeout_ms(conv));
    if (kind != RECEIVED_OUT_OF_TURN || !has_replied_early(conv))
        return kind;
    g_string_truncate(conv->sock.input, 0);
    return conv_expect_silence(conv, probe_timeout_ms(conv));
}

static TestStep check_host_quits(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    Script afresh = conv->script;
    script_advance(&afresh, CHOICE_AGAIN);
    conv_say(conv, CHOICE_QUIT);
    ReceivedKind kind = watch_after_quit(conv);
    if (kind == RECEIVED_NOTHING && afresh.stage == STAGE_MOVE) {
        g_autofree char *move = script_spell(&afresh, 0);
        conv_send(conv, move);
        kind = conv_expect_silence(conv, probe_timeout_ms(conv));
    }
    const GString *input = conv->sock.input;
    const char *subject = checker_subject(conv->checker);
    if (kind == RECEIVED_EOF)
        report_pass(test->report, CHECK_QUIT, "it closed the connection when the checker quit");
    else if (conv_is_a_move(conv, input->str, input->len))
        report_problem(test->report, CHECK_QUIT, STATUS_FAIL, &conv->sock,
                       "when \"Fun Times\" arrives, show the statistics and start no other match",
                       "%s played on after the checker had quit; expected it to stop", subject);
    else
        report_problem(test->report, CHECK_QUIT, STATUS_WARN, &conv->sock,
                       "when \"Fun Times\" arrives, show the statistics on your own screen, send "
                       "nothing, and call close() on the socket: some programs wait for that",
                       "%s %s after the checker had quit; expected it to close the connection",
                       subject, kind == RECEIVED_NOTHING ? "stayed connected" : "sent more");
    return STEP_ENDED;
}

/* A side that waits after a match may be waiting for a move, so only the next match shows that it
 * saw the end. We never quit on an ending that has not been shown so. */
static TestStep answer(SeriesTest *test)
{
    SeriesEnding ending = test->conv.checker->ending;
    gboolean is_new = planner_is_new_ending(test->planner, &test->conv.script.board);
    planner_finish_match(test->planner, &test->last_board);
    if (!has_enough(test) || is_new || ending == ENDING_DISCONNECT) {
        conv_say(&test->conv, CHOICE_AGAIN);
        start_rematch(test);
        return STEP_CONTINUE;
    }
    if (ending == ENDING_QUIT)
        return check_host_quits(test);
    probe_glued(&test->conv);
    report_skip(test->report, CHECK_QUIT, "with --glued the checker does not quit");
    return STEP_ENDED;
}

static TestStep hang_up(SeriesTest *test)
{
    probe_hang_up(&test->conv);
    report_skip(test->report, CHECK_QUIT,
                test->conv.checker->ending == ENDING_DISCONNECT
                    ? "with --disconnect the checker hangs up before anyone quits"
                    : "it always chose to play again, so the checker hung up");
    return STEP_ENDED;
}

static TestStep check_quitting(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    if (conv_expect_silence(conv, conv_silence_ms(conv)) == RECEIVED_OUT_OF_TURN) {
        g_autofree char *quoted = line_quote(conv->sock.input->str, conv->sock.input->len);
        report_problem(test->report, CHECK_QUIT, STATUS_FAIL, &conv->sock,
                       "send exactly \"Fun Times\", and then close the socket. Or keep the "
                       "program as it is, and use a dialect file with its whole words under "
                       "\"quit\"",
                       "%s sent %s after its words for quitting; expected nothing more",
                       checker_subject(conv->checker), quoted);
    }
    report_pass(test->report, CHECK_QUIT, "it said that it quits");
    if (test->n_rematches + test->has_moved < N_ENDINGS)
        test->report->cut_short = "your program quit before a win, a loss and a tie could be "
                                  "tested. Choose to play again until the checker says not to";
    return STEP_ENDED;
}

/* We open with the corner that a program which counts from the other number does not have. So a
 * wrong --dialect shows at once, and is not taken for a missed line later. */
static Move choose_move(SeriesTest *test)
{
    const Script *script = &test->conv.script;
    if (test->n_rematches == 0 && script->board.n_moves == 0)
        return strchr(script_phrases(script)[0], '0') ? 0 : DIALECT_CELLS - 1;
    Move moves[GAME_MAX_MOVES];
    int count = conv_safe_moves(&test->conv, moves);
    return planner_choose(test->planner, &script->board, moves, count);
}

static TestStep send_due_message(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    const Script *script = &conv->script;
    gboolean is_turning_point =
        script->stage == STAGE_MOVE ? script->board.n_moves == 0 : script->index == 0;
    if (script->stage == STAGE_ANSWER && conv->was_prompted)
        checker_prompt(conv->checker,
                       "%s If your program still asks for a move, click any free cell.",
                       announcement(test));
    ReceivedKind kind =
        conv_expect_silence(conv, is_turning_point ? conv_silence_ms(conv) : LIMIT_CHECK_GLANCE_MS);
    if (kind == RECEIVED_OUT_OF_TURN && may_leave(test) && has_sent_quit(conv)) {
        g_string_truncate(conv->sock.input, 0);
        return check_quitting(test);
    }
    if (kind != RECEIVED_NOTHING && !(kind == RECEIVED_OUT_OF_TURN && has_replied_early(conv)))
        return handle_failure(test, kind);

    if (script->stage == STAGE_ANSWER)
        return answer(test);
    if (script->stage == STAGE_MOVE && test->will_hang_up && test->has_moved)
        return hang_up(test);
    conv_say(conv, script->stage == STAGE_MOVE ? choose_move(test) : CHOICE_NONE);
    return STEP_CONTINUE;
}

static char *prompt_for_move(SeriesTest *test)
{
    const Board *board = &test->conv.script.board;
    const char *advice = cell_description(planner_advise(test->planner, board));
    GString *prompt = g_string_new(NULL);
    if (!test->has_moved)
        g_string_printf(prompt, "Match %d. ", test->n_rematches + 1);
    if (board->n_moves > 0)
        g_string_append_printf(prompt, "The checker took the %s. ",
                               cell_description(board->moves[board->n_moves - 1]));
    g_string_append_printf(prompt, "Click the %s cell.", advice);
    return g_string_free(prompt, FALSE);
}

static char *prompt_for(SeriesTest *test)
{
    const Script *script = &test->conv.script;
    switch (script->stage) {
    case STAGE_NAME:
        return g_strdup("Enter a name, if your program asks for one.");
    case STAGE_GREETING:
    case STAGE_REPLY:
        return g_strdup("Accept the player, if your program asks you to.");
    case STAGE_MOVE:
        return prompt_for_move(test);
    case STAGE_ANSWER:
        planner_finish_match(test->planner, &script->board);
        test->was_asked_to_quit = has_enough(test) && test->conv.checker->ending == ENDING_QUIT;
        return g_strdup_printf("%s Choose %s.", announcement(test),
                               test->was_asked_to_quit ? "not to play again" : "to play again");
    default:
        return NULL;
    }
}

static void pass_move(SeriesTest *test, Move move)
{
    planner_observe(test->planner, &test->conv.script.board, move);
    if (!test->has_moved && test->n_rematches > 0)
        pass_stop(test);
    test->has_moved = TRUE;
    report_pass(test->report, CHECK_FIRST_MOVE,
                conv_we_move_first(&test->conv) ? "it waited for the first move"
                                                : "it made the first move");
    report_pass(test->report, CHECK_LEGAL_MOVES, "it moved in turn, and to free cells");
}

/* A person may take minutes, so a likely cause is shown long before the test fails. */
static Received receive_with_note(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    g_autofree char *prompt = prompt_for(test);
    g_autofree char *note = diagnose_delay(test);
    conv->delay_note = g_strcmp0(note, test->last_note) != 0 ? note : NULL;
    Received received = conv_receive(conv, conv->checker->timeout_ms, prompt);
    if (note && !conv->delay_note) {
        g_free(test->last_note);
        test->last_note = g_steal_pointer(&note);
    }
    conv->delay_note = NULL;
    return received;
}

static TestStep receive_due_message(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    Received received = receive_with_note(test);
    ScriptStage stage = conv->script.stage;
    int choice = received.parsed.choice;
    if (received.kind != RECEIVED_MESSAGE)
        return handle_failure(test, received.kind);
    if (stage == STAGE_MOVE && choice == CHOICE_QUIT && !may_leave(test))
        return handle_failure(test, RECEIVED_UNEXPECTED);

    diagnose_note_answer(test);
    check_pause(test, &received);
    check_case(test, &received.parsed);
    if (stage == STAGE_ANSWER) {
        pass_stop(test);
    } else if (stage == STAGE_MOVE && choice != CHOICE_QUIT) {
        pass_move(test, (Move)choice);
    }
    conv_accept(conv, &received);
    if (choice == CHOICE_QUIT)
        return check_quitting(test);
    if (choice == CHOICE_AGAIN)
        start_rematch(test);
    ReceivedKind verdict = received.parsed.has_name ? check_name(test) : RECEIVED_MESSAGE;
    return verdict == RECEIVED_MESSAGE ? STEP_CONTINUE : handle_failure(test, verdict);
}

static void explain_skipped_ending(SeriesTest *test, Check check, const char *never)
{
    g_autofree char *unproven = g_strdup_printf(
        "%s, but the test ended before it showed that it had noticed", describe_ending(check));
    report_skip(test->report, check, test->has_reached[check] ? unproven : never);
}

static void explain_skips(SeriesTest *test)
{
    explain_skipped_ending(test, CHECK_STOPS_AT_WIN, "it won no match");
    explain_skipped_ending(test, CHECK_STOPS_AT_LOSS, "it lost no match");
    explain_skipped_ending(test, CHECK_STOPS_AT_TIE, "no match was a tie");
    report_skip(test->report, CHECK_REMATCH,
                test->n_rematches > 0 ? "the test ended before a rematch was finished"
                                      : "the test ended before any rematch");
}

/* These can be judged only from a whole series. */
static void judge_series(SeriesTest *test)
{
    check_wording(test);
    report_pass(test->report, CHECK_LINE_ENDS, "it sent no stray spaces or newlines");
    if (test->conv.checker->own_side == SIDE_HOST) {
        report_skip(test->report, CHECK_GLUED, "it never sent two messages in a row");
        report_skip(test->report, CHECK_DISCONNECT,
                    "to test this, run the checker with --disconnect, and keep playing again");
    }
}

gboolean series_test_run(const Checker *checker)
{
    int fd = checker_connect_and_report(checker);
    if (fd < 0)
        return FALSE;
    SeriesTest test = {.report = checker->report};
    conv_init(&test.conv, checker, fd);
    test.planner = planner_new(script_seat(&test.conv.script, checker->own_side));
    TestStep step = STEP_CONTINUE;
    while (step == STEP_CONTINUE) {
        if (test.conv.script.stage == STAGE_MOVE)
            report_pass(test.report, CHECK_NAMES, "the names were exchanged");
        if (test.conv.script.board.outcome != OUTCOME_OPEN)
            record_ending(&test);
        step = conv_is_our_turn(&test.conv) ? send_due_message(&test) : receive_due_message(&test);
    }
    if (step == STEP_ENDED)
        judge_series(&test);
    else
        test.report->cut_short = "a failure ended it. Fix that, and run the checker again";
    explain_skips(&test);
    g_free(test.last_note);
    planner_free(test.planner);
    conv_clear(&test.conv);
    return step == STEP_ENDED;
}
