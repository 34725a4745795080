/* Diagnoses a wrong message, and words every failure. diagnose_silence.c has the other causes. */
#include "base/duration.h"
#include "proto/lab/quit_message.h"
#include "proto/lab/silence.h"
#include "proto/line.h"
#include "tools/check/diagnosis.h"

#include <string.h>

#define ADVICE_READ_NAME                                                                           \
    "your client moves without reading the host's name, and would then take that name for a "      \
    "move. After sending the user's name, call recv() once for the host's name, and only then "    \
    "allow a move"
#define ADVICE_ONE_MOVE                                                                            \
    "after sending a move, ignore clicks until the other player's move has arrived"
#define SETTING_NO_REPLY "a dialect file with \"reply\": [] (no name is sent)"

static gboolean sent_a_move(const SeriesTest *test)
{
    const GString *input = test->conv.sock.input;
    return conv_is_a_move(&test->conv, input->str, input->len);
}

static gboolean sent_an_answer(const SeriesTest *test)
{
    const GString *input = test->conv.sock.input;
    return is_again_message(input->str, input->len) || is_quit_message(input->str, input->len);
}

Advice diagnose_client_name(const Conversation *conv)
{
    Script named = conv->script;
    named.stage = STAGE_MOVE;
    if (g_regex_match_simple("^[a-z][a-z0-9]*[0-3][, -]+[0-3]$", named.names[SIDE_CLIENT],
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return (Advice){.change =
                            "the name and the first move arrived as one message: " ADVICE_READ_NAME,
                        SETTING_NO_REPLY};
    Silence silence = {.script = &named};
    if (silence_kind(&silence) == SILENCE_WRAPPED_NAME)
        return silence_advice(&silence);
    return (Advice){
        .change =
            "the lab allows only the letters a to z and digits in a name. Send the name alone, and "
            "ask the user for another unless name.isascii() and name.isalnum() are true"};
}

static Diagnosis diagnose_opening(const SeriesTest *test, ReceivedKind kind)
{
    if (kind != RECEIVED_OUT_OF_TURN)
        return (Diagnosis){.check = CHECK_NAMES, "in the name exchange"};
    if (test->conv.checker->own_side == SIDE_CLIENT)
        return (Diagnosis){
            .check = CHECK_NAMES,
            "before it had the client's name",
            {.change = "in the lab the client speaks first. After accept(), call recv() for "
                       "the client's name before you send anything",
             "a dialect file with your host's \"greeting\""}};
    if (test->conv.script.stage == STAGE_GREETING)
        return (Diagnosis){
            .check = CHECK_NAMES,
            "before it had the greeting",
            {.change = "this dialect has the host speak first. Call recv() for each greeting "
                       "before you send the name",
             "a dialect with no \"greeting\""}};
    return (Diagnosis){.check = CHECK_NAMES,
                       "before it had the host's name",
                       {.change = ADVICE_READ_NAME, SETTING_NO_REPLY}};
}

static Diagnosis diagnose_echo(const char *when)
{
    return (Diagnosis){
        .check = CHECK_REMATCH,
        when,
        {.change = "your program sends words of its own about the rematch. In the lab only "
                   "the client sends \"Play Again\", and the host does not echo (send back) "
                   "or answer it: it waits for the first move",
         "a dialect file with those words under \"again_reply\""}};
}

static Diagnosis diagnose_ending(const SeriesTest *test, ReceivedKind kind)
{
    const Conversation *conv = &test->conv;
    const GString *input = conv->sock.input;
    Diagnosis stop = {.check = series_test_stop_check(test), "when the match was over"};
    if (sent_a_move(test)) {
        stop.advice.change = ADVICE_TEST_FOR_END;
        return stop;
    }
    if (kind == RECEIVED_OUT_OF_TURN && conv_we_move_first(conv) && sent_an_answer(test))
        return diagnose_echo("before the checker had asked for a rematch");
    if (kind == RECEIVED_OUT_OF_TURN || conv->script.stage != STAGE_ANSWER) {
        stop.advice =
            (Advice){.change = "in the lab each side sees for itself that a match is over. Show "
                               "the result on your own screen, and send nothing about it",
                     "a dialect file with the host's words under \"after_last_move\""};
        return stop;
    }
    gboolean quits = conv->sock.has_ended || is_quit_message(input->str, input->len);
    return (Diagnosis){.check = quits ? CHECK_QUIT : CHECK_REMATCH, "after a match"};
}

/* Before the other side's first move of a match. */
static Diagnosis diagnose_start(const SeriesTest *test, ReceivedKind kind)
{
    gboolean is_rematch = test->n_rematches > 0;
    if (kind == RECEIVED_OUT_OF_TURN && sent_a_move(test))
        return (Diagnosis){
            .check = CHECK_FIRST_MOVE,
            "when the first move was the checker's",
            {.change = ADVICE_WHO_STARTS ". Wait for the other side's move before your own",
             is_rematch ? NULL : "a dialect file that says who is \"first\""}};
    if (kind == RECEIVED_OUT_OF_TURN && is_rematch)
        return diagnose_echo("before the first move of a rematch");
    if (kind == RECEIVED_OUT_OF_TURN)
        return (Diagnosis){.check = CHECK_NAMES,
                           "before the first move",
                           {.change = "after its name, your program should send nothing but moves",
                            "a dialect file that lists all of the host's words under \"reply\""}};
    if (!is_rematch)
        return (Diagnosis){.check = CHECK_LEGAL_MOVES, "when its first move was due"};
    if (conv_we_move_first(&test->conv) && test->conv.script.stage == STAGE_MOVE)
        return diagnose_echo("at the start of a rematch");
    return (Diagnosis){
        .check = CHECK_REMATCH,
        "at the start of a rematch",
        {.change = "send exactly the words for a rematch, once, and after them only moves",
         "a dialect file with your program's own words under \"again\""}};
}

static Diagnosis diagnose_second_move(const SeriesTest *test)
{
    const Conversation *conv = &test->conv;
    gboolean may_misread_name = conv->checker->own_side == SIDE_HOST && test->n_rematches == 0 &&
                                conv->script.board.n_moves == 1;
    return (Diagnosis){.check = CHECK_LEGAL_MOVES,
                       "when the turn was the checker's",
                       {.change = "your program moved twice in a row: " ADVICE_ONE_MOVE},
                       may_misread_name ? "Or it took the host's name for a move: call recv() once "
                                          "for that name before you play"
                                        : NULL};
}

/* Whether what came last reads as two moves, as "21" does in digits. It may be one, in pairs. */
static gboolean ends_in_second_move(const SeriesTest *test)
{
    const GString *latest = test->conv.sock.latest;
    size_t half = latest->len / 2;
    return conv_is_a_move(&test->conv, latest->str, half) &&
           conv_is_a_move(&test->conv, latest->str + half, latest->len - half);
}

static Diagnosis diagnose_move(const SeriesTest *test, ReceivedKind kind)
{
    /* In digits, "2,1" starts with a move. */
    Diagnosis misread = {.check = CHECK_LEGAL_MOVES, "where a move alone was due"};
    const GString *input = test->conv.sock.input;
    if (kind != RECEIVED_UNEXPECTED && ends_in_second_move(test)) {
        misread.also = "If that was two moves, your program moved twice in a row: " ADVICE_ONE_MOVE;
        return misread;
    }
    if (kind == RECEIVED_TAKEN_CELL && !sent_a_move(test) &&
        !g_ascii_isspace(input->str[input->len - 1]))
        return misread;
    if (kind == RECEIVED_TAKEN_CELL)
        return (Diagnosis){
            .check = CHECK_LEGAL_MOVES, "for a cell that is taken", {.change = ADVICE_TAKEN_CELL}};
    if (!test->has_moved)
        return diagnose_start(test, kind);
    if (sent_an_answer(test) && test->n_rematches == 1)
        return (Diagnosis){
            .check = CHECK_REMATCH,
            "in the middle of the first rematch",
            {.change = "unless you pressed Quit, your program takes the match for over, and "
                       "it is not: " ADVICE_CLEAR_BOARD},
            advice_has_mixed_line(&test->conv.script.board) ? ALSO_MIXED_LINE : NULL};
    if (sent_an_answer(test))
        return (Diagnosis){.check = CHECK_LEGAL_MOVES,
                           "in the middle of a match",
                           advice_on_message(&test->conv.script, input->str, input->len),
                           is_quit_message(input->str, input->len)
                               ? "If you pressed Quit, run the checker again and play to the end"
                               : NULL};
    if (kind == RECEIVED_OUT_OF_TURN)
        return sent_a_move(test) ? diagnose_second_move(test) : misread;
    return (Diagnosis){.check = CHECK_LEGAL_MOVES, "in the middle of a match"};
}

static gboolean lacks_promised_line_end(const Conversation *conv)
{
    const GString *input = conv->sock.input;
    return conv->checker->dialect->is_auto && *conv->script.dialect->terminator && input->len > 0 &&
           !memchr(input->str, '\n', input->len);
}

static Diagnosis diagnose(const SeriesTest *test, ReceivedKind kind)
{
    const Conversation *conv = &test->conv;
    if (kind == RECEIVED_NOTHING || kind == RECEIVED_EOF)
        return diagnose_silence(test, kind == RECEIVED_EOF);
    if (conv->script.stage <= STAGE_REPLY || kind == RECEIVED_NOT_TEXT)
        return diagnose_opening(test, kind);
    if (kind == RECEIVED_UNEXPECTED && lacks_promised_line_end(conv))
        return (Diagnosis){
            .check = CHECK_LINE_ENDS, "with no line end after it", {.change = ADVICE_LINE_END}};
    return conv->script.board.outcome != OUTCOME_OPEN ? diagnose_ending(test, kind)
                                                      : diagnose_move(test, kind);
}

static char *describe(const Conversation *conv, ReceivedKind kind)
{
    if (kind == RECEIVED_EOF && !conv_was_kept_waiting(conv))
        return g_strdup("closed the connection");
    if (kind == RECEIVED_EOF)
        return g_strdup_printf("sent nothing for %.0fs and then closed the connection",
                               (double)conv->waited_ms / SECOND_MS);
    if (kind == RECEIVED_NOTHING) {
        g_autofree char *timeout = duration_format(conv->checker->timeout_ms);
        return g_strconcat("sent nothing for ", timeout, NULL);
    }
    g_autofree char *quoted = line_quote(conv->sock.latest->str, conv->sock.latest->len);
    return g_strconcat("sent ", quoted, NULL);
}

static char *expectation(const Conversation *conv, ReceivedKind kind)
{
    if (kind == RECEIVED_NOT_TEXT)
        return g_strdup("a name in plain text");
    if (conv_is_our_turn(conv))
        return g_strdup("it to wait for the checker's next message");
    if (conv->must_learn && conv->script.stage == STAGE_MOVE)
        return g_strdup("a move of one digit or two, such as \"5\", \"1,1\" or \"b5\"");
    const char *phrase = script_phrases(&conv->script)[conv->script.index];
    if (conv->script.stage <= STAGE_REPLY && g_str_equal(phrase, DIALECT_NAME_MARK))
        return g_strdup("the user's name");
    if (conv->script.stage <= STAGE_REPLY && g_str_equal(phrase, DIALECT_HOST_MARK))
        return g_strdup("the host's name");
    return script_expectation(&conv->script);
}

static char *hint_of(const Conversation *conv, const Diagnosis *diagnosis)
{
    const GString *latest = conv->sock.latest;
    Advice advice = diagnosis->advice.change
                        ? diagnosis->advice
                        : advice_on_message(&conv->script, latest->str, latest->len);
    g_autofree char *text = advice_text(advice, READER_OWN_HOST);
    return g_strjoin(". ", text, diagnosis->also, NULL);
}

char *diagnose_delay(const SeriesTest *test)
{
    const Conversation *conv = &test->conv;
    if (test->has_moved && conv->script.stage == STAGE_MOVE &&
        (test->n_rematches > 0 || conv->script.board.n_moves > 2) &&
        !advice_has_mixed_line(&conv->script.board))
        return NULL;
    Diagnosis diagnosis = diagnose_silence(test, FALSE);
    g_autofree char *expected = expectation(conv, RECEIVED_NOTHING);
    g_autofree char *hint = hint_of(conv, &diagnosis);
    return g_strdup_printf("Still waiting for %s. Take your time, but in case %s is stuck:\n"
                           "  hint: %s",
                           expected, checker_subject(conv->checker), hint);
}

/* How the match ended, for a check that is about that; else "". */
static char *context_of(const SeriesTest *test, Check check)
{
    if (check < CHECK_STOPS_AT_WIN || check > CHECK_STOPS_AT_TIE)
        return g_strdup("");
    const char *line = planner_line_name(&test->last_board);
    return g_strdup_printf(" (%s%s)", describe_ending(check),
                           check == CHECK_STOPS_AT_TIE ? "" : line);
}

void diagnose_failure(SeriesTest *test, ReceivedKind kind)
{
    Conversation *conv = &test->conv;
    /* A close shows that unknown words meant quitting. */
    if (kind == RECEIVED_UNEXPECTED)
        sock_await_close(&conv->sock, monotonic_ms() + LIMIT_CHECK_SHORTEST_WATCH_MS);
    /* An odd name already has its finding, and explains why no move followed it. */
    if (!test->has_moved && test->n_rematches == 0 && test->name_explains_silence &&
        (kind == RECEIVED_NOTHING || kind == RECEIVED_EOF))
        return;
    Diagnosis diagnosis = diagnose(test, kind);
    g_autofree char *action = describe(conv, kind);
    g_autofree char *expected = expectation(conv, kind);
    const char *tried = kind == RECEIVED_NOTHING ? diagnose_by_trial(test, &diagnosis) : NULL;
    g_autofree char *trial =
        tried ? g_strdup_printf(". To find the cause, the checker then sent \"%s\"", tried) : NULL;
    g_autofree char *context = context_of(test, diagnosis.check);
    g_autofree char *hint = hint_of(conv, &diagnosis);
    report_problem(test->report, diagnosis.check, STATUS_FAIL, &conv->sock, hint,
                   "%s %s %s%s; expected %s%s", checker_subject(conv->checker), action,
                   diagnosis.when, context, expected, trial ?: "");
}
