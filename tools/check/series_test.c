#include "tools/check/series_test.h"

#include "base/name.h"
#include "proto/line.h"
#include "tools/check/dialect_writer.h"
#include "tools/check/probes.h"

#include <string.h>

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

static void finish_match(SeriesTest *test)
{
    planner_finish_match(test->planner, &test->conv.script.board);
    test->last_stop = series_test_stop_check(test);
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

/* A client has no word for declining the rematch of a host that plays X. */
static gboolean may_leave(const SeriesTest *test)
{
    const Conversation *conv = &test->conv;
    return conv->checker->own_side == SIDE_HOST && conv_we_move_first(conv) &&
           (conv->script.stage == STAGE_ANSWER || (test->n_rematches > 0 && !test->has_moved));
}

static TestStep handle_failure(SeriesTest *test, ReceivedKind kind)
{
    if (kind == RECEIVED_EOF && may_leave(test)) {
        report_skip(test->report, CHECK_QUIT, "in this dialect it is the host that quits");
        return STEP_ENDED;
    }
    diagnose_failure(test, kind);
    return STEP_FAILED;
}

static TestStep check_host_quits(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    Script afresh = conv->script;
    script_advance(&afresh, CHOICE_AGAIN);
    conv_say(conv, CHOICE_QUIT);
    ReceivedKind kind = conv_expect_silence(conv, probe_timeout_ms(conv));
    if (kind == RECEIVED_NOTHING && afresh.stage == STAGE_MOVE) {
        g_autofree char *move = script_spell(&afresh, 0);
        conv_send(conv, move);
        kind = conv_expect_silence(conv, probe_timeout_ms(conv));
    }
    const GString *input = conv->sock.input;
    if (kind == RECEIVED_EOF)
        report_pass(test->report, CHECK_QUIT, "it ended the series when told to");
    else if (conv_is_a_move(conv, input->str, input->len))
        report_problem(test->report, CHECK_QUIT, STATUS_FAIL, &conv->sock,
                       "on \"Fun Times\", show the statistics and start no other match",
                       "it played on after the checker had quit");
    else
        report_problem(test->report, CHECK_QUIT, STATUS_WARN, &conv->sock,
                       "show the statistics on its own screen, and close the socket: some clients "
                       "wait for that",
                       kind == RECEIVED_NOTHING ? "it left the connection open after the series"
                                                : "it sent more after the series");
    return STEP_ENDED;
}

/* A side that waits after a match may be waiting for a move, so only the next match shows that it
 * saw the end. We never quit on an ending that has not been shown so. */
static TestStep answer(SeriesTest *test)
{
    SeriesEnding ending = test->conv.checker->ending;
    gboolean is_new = planner_is_new_ending(test->planner, &test->conv.script.board);
    finish_match(test);
    if (!has_enough(test) || is_new || ending == ENDING_DISCONNECT) {
        conv_say(&test->conv, CHOICE_AGAIN);
        start_rematch(test);
        return STEP_CONTINUE;
    }
    if (ending == ENDING_QUIT)
        return check_host_quits(test);
    probe_glued(&test->conv);
    report_skip(test->report, CHECK_QUIT, "--glued took its place");
    return STEP_ENDED;
}

static TestStep hang_up(SeriesTest *test)
{
    probe_hang_up(&test->conv);
    report_skip(test->report, CHECK_QUIT,
                test->conv.checker->ending == ENDING_DISCONNECT ? "--disconnect took its place"
                                                                : "it always chose to play again");
    return STEP_ENDED;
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
    if (kind != RECEIVED_NOTHING)
        return handle_failure(test, kind);

    if (script->stage == STAGE_ANSWER)
        return answer(test);
    if (script->stage == STAGE_MOVE && test->will_hang_up && test->has_moved)
        return hang_up(test);
    Move moves[GAME_MAX_MOVES];
    int count = script->stage == STAGE_MOVE ? conv_safe_moves(conv, moves) : 0;
    conv_say(conv,
             count ? planner_choose(test->planner, &script->board, moves, count) : CHOICE_NONE);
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
        return g_strdup_printf("%s Choose %s.", announcement(test),
                               has_enough(test) && test->conv.checker->ending == ENDING_QUIT
                                   ? "not to play again"
                                   : "to play again");
    default:
        return NULL;
    }
}

/* A wrong name does not stop the test. A move that ran into the host's name does. */
static TestStep check_name(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    gboolean is_hosts = conv->checker->own_side == SIDE_CLIENT;
    const char *name = conv->script.names[is_hosts ? SIDE_HOST : SIDE_CLIENT];
    g_autofree char *quoted = line_quote(name, strlen(name));
    if (is_hosts && g_str_has_prefix(name, HOUSE_NAME)) {
        const char *rest = name + strlen(HOUSE_NAME);
        if (conv_we_move_first(conv) && conv_is_a_move(conv, rest, strlen(rest))) {
            g_string_assign(conv->sock.input, rest);
            return handle_failure(test, RECEIVED_OUT_OF_TURN);
        }
    }
    if (is_hosts && !name_equal(name, HOUSE_NAME))
        report_problem(test->report, CHECK_NAMES, STATUS_FAIL, &conv->sock,
                       "the lab has the host send exactly \"player1\", whoever is playing",
                       "it gave its name as %s; expected \"player1\"", quoted);
    if (!is_hosts && (!*name || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)]))
        report_problem(test->report, CHECK_NAMES, STATUS_FAIL, &conv->sock,
                       "send the name alone, and ask for another unless name.isalnum()",
                       "it gave its name as %s; expected letters and digits", quoted);
    return STEP_CONTINUE;
}

static void check_pause(SeriesTest *test, const Received *received)
{
    Conversation *conv = &test->conv;
    if (received->was_glued)
        report_problem(test->report, CHECK_GLUED, STATUS_WARN, &conv->sock,
                       "pause for 0.2 s between two sends: most lab programs take one recv() for "
                       "one message",
                       "it sent two messages with no pause between them");
    else if (conv->received_last && conv->checker->own_side == SIDE_HOST)
        report_pass(test->report, CHECK_GLUED, "it kept its messages apart");
}

/* We read a message in any case, but other students' programs do not. */
static void check_case(SeriesTest *test, const ParsedMessage *parsed)
{
    const Conversation *conv = &test->conv;
    g_autofree char *due =
        parsed->has_name ? g_strdup(HOUSE_NAME) : script_spell(&conv->script, parsed->choice);
    const char *sent = conv->sock.input->str;
    size_t length = strlen(due);
    gboolean is_own_choice = parsed->has_name && conv->checker->own_side == SIDE_HOST;
    if (is_own_choice || g_ascii_strncasecmp(sent, due, length) != 0 || g_str_has_prefix(sent, due))
        return;
    g_autofree char *quoted = line_quote(sent, length);
    g_autofree char *expected = line_quote(due, strlen(due));
    report_problem(test->report, CHECK_WORDING, STATUS_WARN, &conv->sock,
                   "keep to the same capitals: most lab programs compare messages with ==",
                   "it sent %s for %s", quoted, expected);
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

static TestStep check_quitting(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    if (conv_expect_silence(conv, conv_silence_ms(conv)) == RECEIVED_OUT_OF_TURN) {
        g_autofree char *quoted = line_quote(conv->sock.input->str, conv->sock.input->len);
        report_problem(test->report, CHECK_QUIT, STATUS_FAIL, &conv->sock,
                       "send exactly \"Fun Times\" and nothing after it, or list its own words "
                       "under quit in a dialect file",
                       "it sent %s after its words for quitting", quoted);
    }
    report_pass(test->report, CHECK_QUIT, "it said that it quits");
    return STEP_ENDED;
}

static TestStep receive_due_message(SeriesTest *test)
{
    Conversation *conv = &test->conv;
    g_autofree char *prompt = prompt_for(test);
    Received received = conv_receive(conv, conv->checker->timeout_ms, prompt);
    ScriptStage stage = conv->script.stage;
    int choice = received.parsed.choice;
    if (received.kind != RECEIVED_MESSAGE)
        return handle_failure(test, received.kind);
    if (stage == STAGE_MOVE && choice == CHOICE_QUIT && !may_leave(test))
        return handle_failure(test, RECEIVED_UNEXPECTED);

    check_pause(test, &received);
    check_case(test, &received.parsed);
    if (stage == STAGE_ANSWER) {
        finish_match(test);
        pass_stop(test);
    } else if (stage == STAGE_MOVE && choice != CHOICE_QUIT) {
        pass_move(test, (Move)choice);
    }
    conv_accept(conv, &received);
    if (choice == CHOICE_QUIT)
        return check_quitting(test);
    if (choice == CHOICE_AGAIN)
        start_rematch(test);
    return received.parsed.has_name ? check_name(test) : STEP_CONTINUE;
}

static void check_wording(SeriesTest *test)
{
    g_autofree char *fields = dialect_nonstandard_fields(test->conv.checker->dialect);
    if (fields)
        report_problem(test->report, CHECK_WORDING, STATUS_WARN, &test->conv.sock,
                       "to play with other students' programs, keep to the lab: the name, "
                       "\"player1\", moves, and \"Play Again\" or \"Fun Times\"",
                       "its dialect departs from the lab in: %s", fields);
    else
        report_pass(test->report, CHECK_WORDING,
                    "its dialect has the lab's messages and no others");
}

static void explain_skips(SeriesTest *test)
{
    CheckReport *report = test->report;
    report_skip(report, CHECK_STOPS_AT_WIN, "it won no match");
    report_skip(report, CHECK_STOPS_AT_LOSS, "it lost no match");
    report_skip(report, CHECK_STOPS_AT_TIE, "no match was a tie");
    report_skip(report, CHECK_REMATCH, "it played no rematch");
    report_pass(report, CHECK_LINE_ENDS, "it sent no stray white space");
    if (test->conv.checker->own_side == SIDE_HOST) {
        report_skip(report, CHECK_GLUED, "it never sent two messages in a row");
        report_skip(report, CHECK_DISCONNECT,
                    "it left first: add --disconnect, and choose to play again");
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
        step = conv_is_our_turn(&test.conv) ? send_due_message(&test) : receive_due_message(&test);
    }
    if (step == STEP_ENDED) {
        check_wording(&test);
        explain_skips(&test);
    }
    planner_free(test.planner);
    conv_clear(&test.conv);
    return step == STEP_ENDED;
}
