/* Watches a lab client whose message is due, and explains its silence or its leaving: in the log,
 * with its series, and with its match. silence.h finds the cause. */
#include "proto/lab/lab.h"
#include "proto/lab/quit_message.h"
#include "proto/line.h"

static gboolean is_lines(const LabHandler *lab)
{
    return lab->script.dialect->can_refuse;
}

static gint64 silent_ms(const LabHandler *lab)
{
    return session_now_ms(lab->session) - MAX(lab->received_at_ms, lab->sent_at_ms);
}

static Silence silence_of(const LabHandler *lab, const Script *view, gboolean has_closed)
{
    return (Silence){.script = view,
                     .n_pending = lab->n_seen,
                     .n_finished = lab->n_finished,
                     .has_closed = has_closed,
                     .answered_kinds = lab->wait.answered_kinds};
}

static char *quote_or_nothing(const GString *bytes)
{
    return bytes->len ? line_quote(bytes->str, bytes->len) : g_strdup("nothing");
}

static char *explain(const LabHandler *lab, const char *expected, Advice advice)
{
    g_autofree char *received = quote_or_nothing(lab->received);
    g_autofree char *sent = quote_or_nothing(lab->sent);
    g_autofree char *cure = lab_cure(lab, advice);
    return g_strdup_printf("last received %s from your program, last sent %s to it; expected %s; "
                           "likely cure: %s",
                           received, sent, expected, cure);
}

/* Only a host sees how soon the close came, and only `auto` takes words that it does not know. */
static Advice advice_on_wait(const LabHandler *lab, gboolean has_closed)
{
    SilenceKind kind = lab->wait.kind;
    if ((kind == SILENCE_GAME_OVER || kind == SILENCE_MISSED_END) && has_closed &&
        silent_ms(lab) < LIMIT_LAB_GAVE_UP_MS)
        return (Advice){"your program closed as soon as the match ended. Either it crashed there, "
                        "and its error message names the line, or it ends without a word: send the "
                        "expected answer before you close the socket",
                        NULL};
    if (kind == SILENCE_ECHO && lab->learner &&
        !is_again_message(lab->received->str, lab->received->len))
        return (Advice){"the host took those words for \"Play Again\". If they end the series, "
                        "send \"Fun Times\" instead. If your program will not let you move, it "
                        "waits for an echo or another reply, which the host does not send: send "
                        "your move without calling recv()",
                        "a dialect file with your program's \"again\", \"quit\" and "
                        "\"again_reply\""};
    Script view = lab_view(lab);
    Silence silence = silence_of(lab, &view, has_closed);
    return silence_advice(&silence);
}

static char *explain_wait(const LabHandler *lab, gboolean has_closed)
{
    const char *expected = lab->wait.kind == SILENCE_GREETING ? "your name" : lab->wait.expected;
    return explain(lab, expected, advice_on_wait(lab, has_closed));
}

void lab_note_nameless(Session *session)
{
    if (!session_may_notice(session, (Notice)SILENCE_GREETING))
        return;
    g_autofree char *cure = advice_text(silence_greeting_advice(), READER_GUEST);
    session_note(session, "lab-stalled",
                 "a client is silent: received nothing since it connected; expected its name; "
                 "likely cure: %s",
                 cure);
}

/* The student may be looking at a frozen window, long before the turn's time is up. */
void lab_on_stall(void *data)
{
    LabHandler *lab = data;
    LabWait *wait = &lab->wait;
    g_autofree char *detail = explain_wait(lab, FALSE);
    if (!wait->has_stalled)
        lab_set_problem(lab, detail);
    wait->has_stalled = TRUE;

    gboolean is_long = silent_ms(lab) >= LIMIT_LAB_LONG_STALL_MS;
    if (wait->logged_kinds & SILENCE_BIT(wait->kind))
        return;
    if (!is_long && !session_may_notice(lab->session, (Notice)wait->kind)) {
        timer_start(&wait->timer, LIMIT_LAB_LONG_STALL_MS - silent_ms(lab));
        return;
    }
    wait->logged_kinds |= SILENCE_BIT(wait->kind);
    session_note(lab->session, "lab-stalled", "%s (dialect %s) is silent: %s", lab_label(lab),
                 lab->script.dialect->name, detail);
}

void lab_begin_wait(LabHandler *lab, const char *expected)
{
    LabWait *wait = &lab->wait;
    if (wait->expected)
        return;
    Script view = lab_view(lab);
    Silence silence = silence_of(lab, &view, FALSE);
    wait->expected = g_strdup(expected);
    wait->kind = silence_kind(&silence);
    g_autofree char *detail = explain_wait(lab, FALSE);
    if (lab->peer && lab->phase == PHASE_PLAYING)
        peer_explain_timeout(lab->peer, detail);
    /* The end of input also ends a line, so this fault no longer shows when the client leaves. */
    if (wait->kind == SILENCE_LINE_END)
        wait->unended_line = g_steal_pointer(&detail);
    if (wait->kind != SILENCE_MID_MATCH && !lab->input.has_ended)
        timer_start(&wait->timer, MAX(LIMIT_LAB_STALL_MS - silent_ms(lab), 0));
}

void lab_end_wait(LabHandler *lab)
{
    timer_stop(&lab->wait.timer);
    g_clear_pointer(&lab->wait.expected, g_free);
}

void lab_on_input(LabHandler *lab)
{
    LabWait *wait = &lab->wait;
    if (wait->expected)
        wait->answered_kinds |= SILENCE_BIT(wait->kind);
    if (wait->has_stalled)
        lab_set_problem(lab, NULL);
    wait->has_stalled = FALSE;
    g_clear_pointer(&wait->unended_line, g_free);
    g_clear_pointer(&lab->refused_line, g_free);
    lab_end_wait(lab);
}

char *lab_explain_early_quit(const LabHandler *lab)
{
    Script view = lab_view(lab);
    if (lab->phase != PHASE_PLAYING || is_lines(lab) || !advice_has_mixed_line(&view.board))
        return NULL;
    return explain(lab, "a move",
                   (Advice){"if your program said that the match was over, " ADVICE_MIXED_LINE,
                            ADVICE_HOST_NAME});
}

/* To close at the start of a rematch is an ordinary way to end a series. */
static gboolean is_unplayed_rematch(const LabHandler *lab)
{
    return lab->n_finished > 0 &&
           lab_view(lab).board.n_moves <= (int)script_seat(&lab->script, SIDE_CLIENT);
}

/* Whether the close may be a fault, and not just the way in which this client ends a series. */
static gboolean is_close_suspect(const LabHandler *lab)
{
    gboolean has_waited = silent_ms(lab) >= LIMIT_LAB_GAVE_UP_MS;
    switch (lab->wait.kind) {
    case SILENCE_GREETING:
        /* Port scanners and health checks send nothing either. */
        return has_waited && session_may_notice(lab->session, NOTICE_NAMELESS_CLOSE);
    case SILENCE_ECHO:
        return has_waited;
    case SILENCE_GAME_OVER:
    case SILENCE_MISSED_END:
        return has_waited || !is_lines(lab);
    case SILENCE_MID_MATCH:
        return !is_lines(lab) && !is_unplayed_rematch(lab);
    default:
        return !is_lines(lab);
    }
}

static char *explain_close_on_hosts_turn(const LabHandler *lab)
{
    Advice advice = {"unless you closed your program yourself, it crashed after it sent that, and "
                     "its error message names the line",
                     NULL};
    if (lab->n_finished == 0 && lab->board.n_moves < 2)
        advice = (Advice){"unless you closed your program yourself, it crashed, perhaps because it "
                          "took the host's name for a move. Call recv() once for that name before "
                          "you play",
                          "a dialect file with \"reply\": [] (no name is sent)"};
    return explain(lab, "it to wait for the host's move", advice);
}

char *lab_explain_close(LabHandler *lab)
{
    const LabWait *wait = &lab->wait;
    g_autofree char *why = g_strdup(wait->unended_line ?: lab->refused_line);
    if (!why && wait->expected && is_close_suspect(lab))
        why = explain_wait(lab, TRUE);
    if (!why && !wait->expected && lab->phase == PHASE_PLAYING && !is_lines(lab) &&
        !is_unplayed_rematch(lab))
        why = explain_close_on_hosts_turn(lab);
    if (!why)
        return NULL;
    char *detail = g_strconcat("the connection closed: ", why, NULL);
    /* Many sound programs close after a match without a word. */
    gboolean is_common = lab->phase == PHASE_OVER && silent_ms(lab) < LIMIT_LAB_GAVE_UP_MS;
    if (is_common && !session_may_notice(lab->session, NOTICE_QUICK_CLOSE))
        lab_set_problem(lab, detail);
    else
        lab_note_failure(lab, detail);
    return detail;
}
