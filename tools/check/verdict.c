#include "tools/check/verdict.h"

#include "proto/lab/silence.h"
#include "proto/line.h"

#include <string.h>

/* A program that closes after a silence this long did not crash on the latest message. */
#define HUNG_MS 1000

#define HINT_TEST_END                                                                              \
    "after every move, its own and the other side's, test all eight lines and then for a full "    \
    "board, and stop if the match is over"
#define HINT_GLUE                                                                                  \
    "TCP does not keep messages apart, so one recv() can return both. Call time.sleep(0.2) "       \
    "between the two send() calls"

void analysis_run(Analysis *analysis, const Transcript *transcript, Dialect *stated,
                  const char *host_name, gboolean has_ended)
{
    *analysis = (Analysis){.is_stated = stated != NULL};
    const Inference *inference = &analysis->inference;
    infer_dialect(&analysis->inference, transcript, host_name, has_ended);
    if (!stated && !inference->dialect)
        return;
    replay_run(&analysis->replay, stated ?: inference->dialect, transcript);
    /* Without moves, all else passes for names and replies, and only the first of each can be. */
    gboolean has_got_no_further = analysis->replay.fault <= FAULT_CLOSED;
    analysis->is_followed = stated || inference->has_moves || has_got_no_further;
}

void analysis_clear(Analysis *analysis)
{
    inference_clear(&analysis->inference);
    replay_clear(&analysis->replay);
}

void verdict_clear(Verdict *verdict)
{
    g_clear_pointer(&verdict->text, g_free);
    g_clear_pointer(&verdict->hint, g_free);
}

Verdict verdict_make(CheckStatus status, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Verdict verdict = {status, NULL, g_strdup_vprintf(format, arguments), g_strdup(hint)};
    va_end(arguments);
    return verdict;
}

static void G_GNUC_PRINTF(2, 3) append(char **text, const char *format, ...)
{
    GString *longer = g_string_new(*text);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(longer, format, arguments);
    va_end(arguments);
    g_free(*text);
    *text = g_string_free(longer, FALSE);
}

static char *quote(const GString *bytes)
{
    return line_quote(bytes->str, bytes->len);
}

const char *verdict_outcome(const Script *script, Outcome outcome)
{
    if (outcome == OUTCOME_TIE)
        return "a tie";
    return outcome_winner(outcome) == script_seat(script, SIDE_HOST) ? "the host won"
                                                                     : "the client won";
}

static char *describe_due(const Script *script)
{
    if (script->stage == STAGE_NAME || (script->stage == STAGE_REPLY && script->index == 0))
        return g_strdup("its name");
    return script->stage == STAGE_MOVE ? g_strdup("a move") : script_expectation(script);
}

static Verdict on_wrong_message(const Analysis *analysis, const char *who, const char *sent)
{
    const Replay *replay = &analysis->replay;
    const Script *script = &replay->script;
    if (script_sender(script) != replay->side)
        return verdict_make(STATUS_FAIL,
                            "send nothing at that point: the other program takes whatever comes "
                            "next for the message that it is waiting for",
                            "the %s sent %s when it was the %s's turn to send", who, sent,
                            side_name(script_sender(script)));
    const GString *unread = replay->unread[replay->side];
    g_autofree char *due = script_expectation(script);
    g_autofree char *advice = advice_for_message(script, unread->str, unread->len);
    const char *own = script->stage == STAGE_MOVE
                          ? "send only the move, spelled like its other moves, and refuse any "
                            "click or typing that names no cell"
                          : "send the same messages, in the same order, in every match";
    return verdict_make(STATUS_FAIL, analysis->is_stated ? advice : own,
                        "the %s sent %s; expected %s", who, sent, due);
}

static Verdict on_contradiction(const Analysis *analysis)
{
    const Replay *replay = &analysis->replay;
    const Board *board = &replay->script.board;
    const char *who = side_name(replay->side);
    const char *other = side_name(side_opposite(replay->side));
    g_autofree char *sent = quote(replay->unread[replay->side]);
    const char *false_end = advice_has_mixed_line(board)
                                ? ADVICE_MIXED_LINE
                                : "it took the match for over. Check its test for a win and for a "
                                  "full board, and that it clears its board and its count of moves "
                                  "for each match";
    switch (replay->fault) {
    case FAULT_TAKEN_CELL:
        return verdict_make(STATUS_FAIL, ADVICE_TAKEN_CELL,
                            "the %s played %s, a cell that was already taken", who, sent);
    case FAULT_OUT_OF_TURN:
        return verdict_make(STATUS_FAIL,
                            board->n_moves == 0
                                ? "the same side moves first in every match, whoever won the last"
                                : "after sending a move, ignore clicks until the other side's "
                                  "move has been received",
                            "the %s played %s out of turn: it was the %s's move", who, sent, other);
    case FAULT_PLAYED_ON:
        return verdict_make(STATUS_FAIL,
                            replay->side == script_sender(&replay->script) ? HINT_TEST_END
                                ". Send the words for a rematch before the next match's first move"
                                                                           : HINT_TEST_END,
                            "the %s played %s after the match was over (%s)", who, sent,
                            verdict_outcome(&replay->script, board->outcome));
    case FAULT_STOPPED_EARLY:
        return verdict_make(STATUS_FAIL, false_end,
                            "the %s stopped early: it sent %s when nobody had won and the board "
                            "was not full",
                            who, sent);
    case FAULT_QUIT_EARLY: {
        g_autofree char *hint = g_strconcat("if you pressed Quit, nothing is wrong: run it again "
                                            "and finish the match. If not, ",
                                            false_end, NULL);
        return verdict_make(STATUS_FAIL, hint,
                            "the %s stopped early: it quit with %s before the match was over", who,
                            sent);
    }
    case FAULT_AFTER_QUIT:
        return verdict_make(STATUS_WARN, "after the words for quitting, only close the socket",
                            "the %s sent %s after the series had ended", who, sent);
    default:
        return on_wrong_message(analysis, who, sent);
    }
}

static const char *hint_for_silent_host(const Replay *replay)
{
    const Script *script = &replay->script;
    if (script->stage <= STAGE_REPLY)
        return "if the host is not waiting for you to click, it has not sent what the client is "
               "waiting for: after it receives the client's name, it must send its own";
    if (script->stage == STAGE_ANSWER)
        return "if the host does not ask whether to play again, it missed that the match is "
               "over: " HINT_TEST_END;
    if (script->stage != STAGE_MOVE)
        return "the host must send that message every time";
    if (replay->matches->len > 0 && script->board.n_moves <= 1)
        return "if the host will not let you move, it did not start the new match: check that it "
               "knows the client's very words for a rematch, then clears its board, and then "
               "receives the first move";
    if (advice_has_mixed_line(&script->board))
        return "if the host says that the match is over, " ADVICE_MIXED_LINE;
    return "if the host will not let you move, it could not read the client's move, takes the "
           "match for over, or calls recv() once too often. If you have moved, it did not send the "
           "move";
}

/* The side whose message is due has not sent it. */
static Verdict on_silence(const Replay *replay)
{
    const Script *script = &replay->script;
    LabSide side = script_sender(script);
    g_autofree char *due = describe_due(script);
    Silence silence = {.script = script,
                       .n_pending = replay->unread[side]->len,
                       .n_finished = replay->matches->len};
    g_autoptr(GString) hint = g_string_new(side == SIDE_CLIENT ? silence_advice(&silence).change
                                                               : hint_for_silent_host(replay));
    /* The advice is worded for one program, but here both are the student's. */
    g_string_replace(hint, "your program", "the client", 0);
    Verdict verdict = verdict_make(
        STATUS_FAIL, hint->str,
        "the %s is waiting for the %s to send %s. If the %s is not waiting for you, then both are "
        "waiting for each other",
        side_name(side_opposite(side)), side_name(side), due, side_name(side));
    verdict.culprit = side_name(side);
    if (side == SIDE_HOST && replay->latest_side == SIDE_CLIENT &&
        strchr(replay->latest[SIDE_HOST]->str, '\n') &&
        !strchr(replay->latest[SIDE_CLIENT]->str, '\n'))
        append(&verdict.hint, ". It may also be waiting for a newline after the client's message");
    return verdict;
}

/* A client that reads one message too few takes each later one for another, and soon crashes. */
static void add_missed_message(Verdict *verdict, const Replay *replay)
{
    static const Phrase extras[] = {PHRASE_GREETING, PHRASE_AFTER_LAST_MOVE, PHRASE_AGAIN_REPLY};
    const Script *script = &replay->script;
    for (size_t i = 0; i < G_N_ELEMENTS(extras) && !script->dialect->host_moves_first; i++) {
        const char *extra = dialect_phrases(script->dialect, extras[i])[0];
        if (!extra)
            continue;
        g_autofree char *quoted = line_quote(extra, strlen(extra));
        append(&verdict->hint,
               ". Or the host is at fault: it sends %s, which the lab does not have, and a client "
               "that does not expect that takes it for a move or a name",
               quoted);
        return;
    }
    if (replay->matches->len == 0 && script->board.n_moves > 0 && script->board.n_moves <= 2)
        append(&verdict->hint, ". Or it took the host's name for a move: call recv() once for that "
                               "name before you play");
}

/* The host closed before it had moved in the first rematch. */
static void add_refused_rematch(Verdict *verdict, const Replay *replay)
{
    const Script *script = &replay->script;
    if (replay->matches->len == 1 && !script->dialect->host_moves_first &&
        script->board.outcome == OUTCOME_OPEN && script->board.n_moves <= 1)
        append(&verdict->hint,
               ". Or it crashed as the first match ended. Or it waits for other words for a "
               "rematch than the client sends, such as \"y\", and takes any others for quitting");
}

static Verdict on_close(const Replay *replay)
{
    const Script *script = &replay->script;
    LabSide side = replay->side;
    if (replay->silence_ms >= HUNG_MS && script_sender(script) != side) {
        Verdict verdict = on_silence(replay);
        append(&verdict.text, ". Then the %s closed the connection", side_name(side));
        append(&verdict.hint, ". If the %s crashed instead, its error message names the line",
               side_name(side));
        return verdict;
    }
    g_autofree char *latest = quote(replay->latest[replay->latest_side]);
    g_autofree char *due = describe_due(script);
    Verdict verdict = verdict_make(
        STATUS_FAIL, "unless you closed it yourself, it crashed: its error message names the line",
        "the %s closed the connection before the series was over", side_name(side));
    verdict.culprit = side_name(side);
    if (replay->latest[replay->latest_side]->len > 0)
        append(&verdict.text, ", after it %s %s", replay->latest_side == side ? "sent" : "was sent",
               latest);
    if (script->board.outcome != OUTCOME_OPEN)
        append(&verdict.text, ", which ended the match (%s)",
               verdict_outcome(script, script->board.outcome));
    if (script_sender(script) == side)
        append(&verdict.text, "; it still had to send %s", due);
    if (replay->silence_ms >= HUNG_MS) {
        g_auto(Verdict) hung = on_silence(replay);
        append(&verdict.hint, ". If it froze first, both were waiting for each other: %s",
               hung.hint);
    } else if (replay->latest_side != side && replay->latest[replay->latest_side]->len > 0) {
        append(&verdict.hint, ". Check that it can read %s, spelled just so", latest);
    }
    if (side == SIDE_CLIENT)
        add_missed_message(&verdict, replay);
    else
        add_refused_rematch(&verdict, replay);
    return verdict;
}

/* A stall or a crash just after two messages ran together is their sender's doing. */
static Verdict on_stop(const Replay *replay)
{
    Verdict stop = replay->fault == FAULT_CLOSED ? on_close(replay) : on_silence(replay);
    const GluedPair *glued = &replay->unanswered_glued;
    const char *receiver = side_name(side_opposite(glued->side));
    if (!glued->bytes || !g_str_equal(stop.culprit, receiver))
        return stop;
    g_autofree char *both = line_quote(glued->bytes, strlen(glued->bytes));
    Verdict verdict = verdict_make(
        STATUS_FAIL, HINT_GLUE,
        "the %s sent two messages with no pause, so the %s probably got them glued together, as "
        "%s. After that, %s",
        side_name(glued->side), receiver, both, stop.text);
    verdict.culprit = side_name(glued->side);
    verdict_clear(&stop);
    return verdict;
}

static void add_counting(Verdict *verdict, const Analysis *analysis)
{
    const Numbering *numbering = &analysis->inference.numbering;
    gboolean is_hosts = numbering->may_differ[SIDE_HOST];
    if (!numbering->must_differ) {
        is_hosts = g_str_equal(verdict->culprit, side_name(SIDE_HOST));
        if (!numbering->may_differ[is_hosts ? SIDE_HOST : SIDE_CLIENT])
            return;
    }
    int clients_base = is_hosts ? numbering->base : !numbering->base;
    g_autofree char *bases = g_strdup_printf("the client counts from %d and the host from %d",
                                             clients_base, !clients_base);
    if (numbering->must_differ && !analysis->is_stated) {
        verdict_clear(verdict);
        *verdict = verdict_make(STATUS_FAIL,
                                "each program sees another board. Choose one numbering, and change "
                                "the other program where it sends a move and where it reads one",
                                "the two sides count cells differently: %s", bases);
        return;
    }
    append(&verdict->hint,
           ". Or else the two sides count cells differently: this would also happen if %s. Click "
           "a cell, and see whether both windows mark the same one",
           bases);
}

static Verdict on_unreadable(const Analysis *analysis)
{
    if (analysis->inference.is_binary)
        return verdict_make(STATUS_FAIL,
                            "send plain text, with str.encode(), and not a pickle or raw bytes",
                            "the messages are not text, so the checker cannot follow the match");
    return verdict_make(STATUS_FAIL,
                        "a move must name one cell, in the same words each time. If yours do, let "
                        "noughts-check client --save-dialect learn them from your clicks, and give "
                        "that file here as --dialect",
                        "the checker cannot tell which messages are moves, or which cells they "
                        "name, so it cannot say whether either side broke a rule");
}

/* Where the host asks for the rematch, the client can leave only as the next match begins. */
static gboolean left_between_matches(const Replay *replay)
{
    const Script *script = &replay->script;
    gboolean has_left = replay->fault == FAULT_CLOSED || replay->fault == FAULT_QUIT_EARLY;
    return has_left && replay->side == SIDE_CLIENT && script->dialect->host_moves_first &&
           replay->matches->len > 0 &&
           (script->board.outcome != OUTCOME_OPEN || script->board.n_moves <= 1);
}

Verdict verdict_on_rules(const Analysis *analysis)
{
    const Replay *replay = &analysis->replay;
    if (!analysis->is_followed)
        return on_unreadable(analysis);
    if ((!replay->fault && replay->script.stage == STAGE_DONE) || left_between_matches(replay))
        return verdict_make(STATUS_PASS, NULL, "neither side broke a rule in %u match%s",
                            replay->matches->len, replay->matches->len == 1 ? "" : "es");
    gboolean has_stopped = replay->fault <= FAULT_CLOSED;
    Verdict verdict = has_stopped ? on_stop(replay) : on_contradiction(analysis);
    if (!has_stopped)
        verdict.culprit = side_name(replay->side);
    if (verdict.status == STATUS_FAIL)
        add_counting(&verdict, analysis);
    return verdict;
}

Verdict verdict_on_wording(const Analysis *analysis)
{
    if (!analysis->is_followed || !analysis->inference.has_moves)
        return verdict_make(STATUS_SKIP, NULL, "no move could be read");
    g_autofree char *fields = dialect_nonstandard_fields(analysis->replay.script.dialect);
    if (!fields)
        return verdict_make(STATUS_PASS, NULL,
                            "the programs used the lab's messages and no others");
    return verdict_make(STATUS_WARN,
                        "the lab has only a name from each side, moves with the client's first, "
                        "and \"Play Again\" or \"Fun Times\" from the client. With anything else, "
                        "your programs may not work with other students' programs",
                        "some messages are not the lab's; a dialect file (man noughts-dialect) "
                        "lists them under: %s",
                        fields);
}

Verdict verdict_on_glue(const Analysis *analysis)
{
    const GluedPair *glued = &analysis->replay.first_glued;
    if (!analysis->is_followed)
        return verdict_make(STATUS_SKIP, NULL, "the messages could not be told apart");
    if (!glued->bytes)
        return verdict_make(STATUS_PASS, NULL, "no two messages ran together");
    g_autofree char *both = line_quote(glued->bytes, strlen(glued->bytes));
    Verdict verdict =
        verdict_make(STATUS_WARN, HINT_GLUE, "the %s sent two messages with no pause: %s",
                     side_name(glued->side), both);
    verdict.culprit = side_name(glued->side);
    return verdict;
}
