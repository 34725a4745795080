/* Works out which check failed, and a hint, from what went wrong and when. */
#include "base/duration.h"
#include "proto/lab/advice.h"
#include "proto/lab/quit_message.h"
#include "proto/line.h"
#include "tools/check/series_test.h"

#define HINT_FIRST "the client plays X and moves first in every match, rematches included"
#define HINT_CLEAR                                                                                 \
    "on a rematch, clear the board behind the buttons as well as the buttons, and start again "    \
    "with the client's move"
#define HINT_STOP                                                                                  \
    "after each move of either player, test all eight lines and then for a full board, and stop "  \
    "if the match is over"
#define HINT_SPELLING                                                                              \
    "if it spells moves differently, state its --dialect (see --list-dialects); else look for a "  \
    "traceback in its console"

typedef struct {
    Check check;
    const char *when; /* Completes "it closed the connection ...". */
    const char *hint; /* NULL to use advice_for_message(). */
} Diagnosis;

static Diagnosis diagnose_opening(const SeriesTest *test, ReceivedKind kind)
{
    const Conversation *conv = &test->conv;
    if (conv->checker->own_side == SIDE_HOST && kind == RECEIVED_OUT_OF_TURN)
        return (Diagnosis){
            CHECK_NAMES, "before it had the host's name",
            "after sending the user's name, receive the host's before the first move"};
    if (conv->checker->own_side == SIDE_HOST)
        return (Diagnosis){CHECK_NAMES, "in the name exchange",
                           "send the user's name first; a client that waits for the host to speak "
                           "needs a --dialect with a greeting"};
    if (kind == RECEIVED_OUT_OF_TURN)
        return (Diagnosis){
            CHECK_NAMES, "before it had the client's name",
            "wait for the client's name before sending anything, or give a --dialect "
            "with a greeting"};
    return (Diagnosis){CHECK_NAMES, "in the name exchange",
                       "receive the client's name, then send \"player1\""};
}

static gboolean sent_a_move(const SeriesTest *test)
{
    const GString *input = test->conv.sock.input;
    return conv_is_a_move(&test->conv, input->str, input->len);
}

static Diagnosis diagnose_ending(const SeriesTest *test, ReceivedKind kind)
{
    const Conversation *conv = &test->conv;
    const GString *input = conv->sock.input;
    Diagnosis stop = {series_test_stop_check(test), "when the match was over", HINT_STOP};
    if (kind == RECEIVED_NOTHING || sent_a_move(test))
        return stop;
    if (kind == RECEIVED_EOF && conv_we_move_first(conv))
        return (Diagnosis){
            CHECK_REMATCH, "at the end of a match",
            "when a match is over, wait for \"Play Again\" or \"Fun Times\"; if it "
            "crashed on the last move, check that --dialect counts cells as it does"};
    if (kind == RECEIVED_EOF)
        return (Diagnosis){CHECK_QUIT, "at the end of a match",
                           "send \"Fun Times\" before closing; if nobody chose to quit, look for a "
                           "traceback in its console"};
    if (kind == RECEIVED_OUT_OF_TURN || conv->script.stage != STAGE_ANSWER) {
        stop.hint = "each side sees for itself that a match is over: announce nothing, or list "
                    "the words under after_last_move in a dialect file";
        return stop;
    }
    gboolean quits = conv->sock.has_ended || is_quit_message(input->str, input->len);
    return (Diagnosis){quits ? CHECK_QUIT : CHECK_REMATCH, "after a match", NULL};
}

/* Before the other side's first move of a match. */
static Diagnosis diagnose_start(const SeriesTest *test, ReceivedKind kind)
{
    const Conversation *conv = &test->conv;
    gboolean is_rematch = test->n_rematches > 0;
    if (kind == RECEIVED_OUT_OF_TURN && sent_a_move(test))
        return (Diagnosis){CHECK_FIRST_MOVE, "when the first move was the checker's", HINT_FIRST};
    if (kind == RECEIVED_OUT_OF_TURN)
        return (Diagnosis){is_rematch ? CHECK_REMATCH : CHECK_NAMES, "before the first move",
                           "send nothing there, or list the words under reply or again_reply in a "
                           "dialect file"};
    if (kind == RECEIVED_NOTHING && !conv_we_move_first(conv))
        return (Diagnosis){CHECK_FIRST_MOVE, "when the first move was its own",
                           HINT_FIRST
                           "; and the move must be a write of its own, after the host's name"};
    if (!is_rematch)
        return (Diagnosis){CHECK_LEGAL_MOVES, "when its first move was due",
                           kind == RECEIVED_UNEXPECTED ? NULL : HINT_SPELLING};
    if (kind == RECEIVED_UNEXPECTED)
        return (Diagnosis){CHECK_REMATCH, "at the start of a rematch",
                           "the answer is exactly \"Play Again\", and only moves follow it"};
    /* Rematches work, so what differs is how the last match ended. */
    if (conv_we_move_first(conv) && report_has(test->report, CHECK_REMATCH, STATUS_PASS))
        return (Diagnosis){test->last_stop, "at the start of the next match", HINT_STOP};
    return (Diagnosis){CHECK_REMATCH, "at the start of a rematch",
                       "stop when a match is over, and " HINT_CLEAR};
}

static Diagnosis diagnose_move(const SeriesTest *test, ReceivedKind kind)
{
    /* In digits, "2,1" starts with a move. */
    Diagnosis misread = {CHECK_LEGAL_MOVES, "where a move alone was due", NULL};
    const GString *input = test->conv.sock.input;
    if (kind == RECEIVED_TAKEN_CELL && !sent_a_move(test) &&
        !g_ascii_isspace(input->str[input->len - 1]))
        return misread;
    if (kind == RECEIVED_TAKEN_CELL)
        return (Diagnosis){CHECK_LEGAL_MOVES, "for a cell that is taken", ADVICE_TAKEN_CELL};
    if (!test->has_moved)
        return diagnose_start(test, kind);
    if (kind == RECEIVED_OUT_OF_TURN && !sent_a_move(test))
        return misread;
    if (kind == RECEIVED_OUT_OF_TURN)
        return (Diagnosis){
            CHECK_LEGAL_MOVES, "when the turn was the checker's",
            "after sending a move, ignore clicks until the other player's has arrived"};
    if (test->n_rematches == 1)
        return (Diagnosis){CHECK_REMATCH, "in the middle of the first rematch", HINT_CLEAR};
    if (kind == RECEIVED_UNEXPECTED)
        return (Diagnosis){CHECK_LEGAL_MOVES, "in the middle of a match", NULL};
    if (test->conv.checker->dialect->is_auto && test->conv.script.board.n_moves == 2 &&
        test->n_rematches == 0)
        return (Diagnosis){CHECK_LEGAL_MOVES, "after the checker's first move",
                           "if it could not read that move, " ADVICE_DIALECT_FILE};
    return (Diagnosis){
        CHECK_LEGAL_MOVES, "in the middle of a match",
        "it may take the match for over, or have misread a move: check its test for a "
        "line, and that --dialect counts cells from the same number as it does"};
}

static char *describe(const SeriesTest *test, ReceivedKind kind)
{
    const Conversation *conv = &test->conv;
    if (kind == RECEIVED_EOF)
        return g_strdup("closed the connection");
    if (kind == RECEIVED_NOTHING) {
        g_autofree char *timeout = duration_format(conv->checker->timeout_ms);
        return g_strconcat("sent nothing for ", timeout, NULL);
    }
    g_autofree char *quoted = line_quote(conv->sock.latest->str, conv->sock.latest->len);
    return g_strconcat("sent ", quoted, NULL);
}

static char *expectation(const Conversation *conv, ReceivedKind kind)
{
    if (conv_is_our_turn(conv))
        return g_strdup(kind == RECEIVED_EOF ? "it to wait" : "nothing more");
    if (conv->must_learn && conv->script.stage == STAGE_MOVE)
        return g_strdup("a move of one digit or two, such as \"5\", \"1,1\" or \"b5\"");
    return script_expectation(&conv->script);
}

void diagnose_failure(SeriesTest *test, ReceivedKind kind)
{
    Conversation *conv = &test->conv;
    /* A close shows that unknown words meant quitting. */
    if (kind == RECEIVED_UNEXPECTED)
        sock_await_close(&conv->sock, monotonic_ms() + LIMIT_CHECK_SHORTEST_WATCH_MS);
    ScriptStage stage = conv->script.stage;
    Diagnosis diagnosis = stage <= STAGE_REPLY ? diagnose_opening(test, kind)
                          : conv->script.board.outcome != OUTCOME_OPEN ? diagnose_ending(test, kind)
                                                                       : diagnose_move(test, kind);
    const GString *latest = conv->sock.latest;
    g_autofree char *advice = advice_for_message(&conv->script, latest->str, latest->len);
    g_autofree char *action = describe(test, kind);
    g_autofree char *expected = expectation(conv, kind);
    gboolean is_stop =
        diagnosis.check >= CHECK_STOPS_AT_WIN && diagnosis.check <= CHECK_STOPS_AT_TIE;
    const char *line = planner_line_name(&conv->script.board);
    g_autofree char *context =
        is_stop ? g_strdup_printf(" (%s%s)", describe_ending(diagnosis.check), line) : g_strdup("");
    report_problem(test->report, diagnosis.check, STATUS_FAIL, &conv->sock,
                   diagnosis.hint ?: advice, "it %s %s%s; expected %s", action, diagnosis.when,
                   context, expected);
}
