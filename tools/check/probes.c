#include "tools/check/probes.h"

#define ANY_CELL "Click any free cell."
#define ADVICE_EMPTY_RECV                                                                          \
    "recv() returns empty bytes once the other side has gone. Test for that after every recv(), "  \
    "end the series, and close the socket"

gint64 probe_timeout_ms(const Conversation *conv)
{
    return MIN(conv->checker->timeout_ms, LIMIT_CHECK_PROBE_MS + 3 * conv->slowest_ms);
}

static gboolean take_step(Conversation *conv, gint64 timeout_ms)
{
    gboolean is_move = conv->script.stage == STAGE_MOVE;
    if (conv_is_our_turn(conv)) {
        Move moves[GAME_MAX_MOVES];
        conv_say(conv, is_move && conv_safe_moves(conv, moves) ? moves[0] : CHOICE_NONE);
        return TRUE;
    }
    Received received = conv_receive(conv, timeout_ms, is_move ? ANY_CELL : NULL);
    if (received.kind != RECEIVED_MESSAGE || received.parsed.choice == CHOICE_QUIT)
        return FALSE;
    conv_accept(conv, &received);
    return TRUE;
}

/* A host that is not listening still has its connections queued, so only an answer shows it. */
static gboolean reach(Conversation *conv, ScriptStage stage, int n_moves)
{
    while (conv->script.stage != stage || conv->script.board.n_moves < n_moves) {
        gboolean has_answered = conv->script.board.n_moves > 1 || conv->script.names[SIDE_HOST];
        if (!take_step(conv, has_answered ? conv->checker->timeout_ms : probe_timeout_ms(conv)))
            return FALSE;
    }
    return TRUE;
}

static gboolean can_glue(const Checker *checker)
{
    if (!checker->dialect->host_moves_first &&
        !dialect_phrases(checker->dialect, PHRASE_AGAIN_REPLY)[0])
        return TRUE;
    report_skip(checker->report, CHECK_GLUED,
                "in this dialect the client never sends a move straight after \"Play Again\"");
    return FALSE;
}

void probe_glued(Conversation *conv)
{
    if (!can_glue(conv->checker))
        return;
    g_autofree char *again = script_say(&conv->script, CHOICE_AGAIN);
    g_autofree char *move = script_say(&conv->script, 0);
    g_autofree char *both = g_strconcat(again, move, NULL);
    conv_send(conv, both);
    while (conv_is_our_turn(conv))
        conv_say(conv, CHOICE_NONE);
    if (take_step(conv, probe_timeout_ms(conv)))
        report_pass(conv->checker->report, CHECK_GLUED,
                    "it understood two messages that arrived together");
    else
        report_problem(
            conv->checker->report, CHECK_GLUED, STATUS_WARN, &conv->sock,
            "two sends can arrive in one recv(). If the text starts with \"Play Again\", "
            "keep the rest of it as the next move",
            "your host did not answer a move that arrived together with the words for "
            "a rematch");
}

void probe_hang_up(Conversation *conv)
{
    LoggedSocket *sock = &conv->sock;
    if (conv->was_prompted)
        checker_prompt(conv->checker,
                       "The checker hangs up. Dismiss any dialog that your program shows.");
    sock_hang_up(sock);
    gint64 deadline_ms = monotonic_ms() + probe_timeout_ms(conv);
    while (sock_receive(sock, deadline_ms))
        continue;
    if (sock->has_ended)
        report_pass(
            conv->checker->report, CHECK_DISCONNECT,
            "it closed when the checker hung up (a crash looks the same: check its console)");
    else
        report_problem(conv->checker->report, CHECK_DISCONNECT, STATUS_WARN, sock,
                       ADVICE_EMPTY_RECV,
                       "%s stayed connected after the checker hung up in the middle of a match; "
                       "expected it to close the connection",
                       checker_subject(conv->checker));
}

/* Connects, plays at least a move each, up to that stage, runs the probe and hangs up. */
static gboolean probe_on_new_connection(const Checker *checker, ScriptStage stage,
                                        void (*probe)(Conversation *conv))
{
    int fd = checker_connect(checker, NULL);
    if (fd < 0)
        return FALSE;
    g_auto(Conversation) conv;
    conv_init(&conv, checker, fd);
    gboolean has_reached = reach(&conv, stage, 2);
    if (has_reached && probe)
        probe(&conv);
    return has_reached;
}

static void probe_next_client(Conversation *conv)
{
    sock_hang_up(&conv->sock);
    if (probe_on_new_connection(conv->checker, STAGE_MOVE, NULL))
        report_pass(conv->checker->report, CHECK_DISCONNECT,
                    "it served the next client after one left in the middle of a match");
    else
        report_problem(
            conv->checker->report, CHECK_DISCONNECT, STATUS_WARN, &conv->sock,
            ADVICE_EMPTY_RECV ", and then accept the next client",
            "your host did not serve the next client after one left in the middle of a match");
}

void probes_run(const Checker *checker)
{
    if (checker->ending != ENDING_GLUED && can_glue(checker) &&
        !probe_on_new_connection(checker, STAGE_ANSWER, probe_glued))
        report_skip(checker->report, CHECK_GLUED,
                    "it did not accept a second client: to test this, restart it and add --glued");
    else if (probe_on_new_connection(checker, STAGE_MOVE, probe_next_client))
        return;
    report_skip(
        checker->report, CHECK_DISCONNECT,
        "it did not accept a further client: to test this, restart it and add --disconnect");
}
