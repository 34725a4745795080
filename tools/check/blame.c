/* From what went wrong, and when, to the check that failed and one hint. */
#include "base/duration.h"
#include "proto/lab/cure.h"
#include "proto/lab/farewell.h"
#include "proto/line.h"
#include "tools/check/exam.h"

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
    const char *hint; /* NULL for the cure that the bytes suggest. */
} Blame;

static Blame blame_opening(const Exam *exam, HearingKind kind)
{
    const Talk *talk = &exam->talk;
    if (talk->visit->own_side == SIDE_HOST && kind == HEARING_OUT_OF_TURN)
        return (Blame){CHECK_NAMES, "before it had the host's name",
                       "after sending the user's name, receive the host's before the first move"};
    if (talk->visit->own_side == SIDE_HOST)
        return (Blame){CHECK_NAMES, "in the name exchange",
                       "send the user's name first; a client that waits for the host to speak "
                       "needs a --dialect with a greeting"};
    if (kind == HEARING_OUT_OF_TURN)
        return (Blame){CHECK_NAMES, "before it had the client's name",
                       "wait for the client's name before sending anything, or give a --dialect "
                       "with a greeting"};
    return (Blame){CHECK_NAMES, "in the name exchange",
                   "receive the client's name, then send \"player1\""};
}

static gboolean sent_a_move(const Exam *exam)
{
    const GString *input = exam->talk.wire.input;
    return talk_is_a_move(&exam->talk, input->str, input->len);
}

static Blame blame_ending(const Exam *exam, HearingKind kind)
{
    const Talk *talk = &exam->talk;
    const GString *input = talk->wire.input;
    Blame stop = {exam_stop_check(exam), "when the match was over", HINT_STOP};
    if (kind == HEARING_SILENCE || sent_a_move(exam))
        return stop;
    if (kind == HEARING_CLOSED && talk_we_decide(talk))
        return (Blame){CHECK_REMATCH, "at the end of a match",
                       "when a match is over, wait for \"Play Again\" or \"Fun Times\"; if it "
                       "crashed on the last move, check that --dialect counts cells as it does"};
    if (kind == HEARING_CLOSED)
        return (Blame){CHECK_QUIT, "at the end of a match",
                       "send \"Fun Times\" before closing; if nobody chose to quit, look for a "
                       "traceback in its console"};
    if (kind == HEARING_OUT_OF_TURN || talk->script.stage != STAGE_ANSWER) {
        stop.hint = "each side sees for itself that a match is over: announce nothing, or list "
                    "the words under after_last_move in a dialect file";
        return stop;
    }
    gboolean quits = talk->wire.has_ended || farewell_is_known(input->str, input->len);
    return (Blame){quits ? CHECK_QUIT : CHECK_REMATCH, "after a match", NULL};
}

/* Before the other side's first move of a match. */
static Blame blame_start(const Exam *exam, HearingKind kind)
{
    const Talk *talk = &exam->talk;
    gboolean is_rematch = exam->n_rematches > 0;
    if (kind == HEARING_OUT_OF_TURN && sent_a_move(exam))
        return (Blame){CHECK_FIRST_MOVE, "when the first move was the checker's", HINT_FIRST};
    if (kind == HEARING_OUT_OF_TURN)
        return (Blame){is_rematch ? CHECK_REMATCH : CHECK_NAMES, "before the first move",
                       "send nothing there, or list the words under reply or again_reply in a "
                       "dialect file"};
    if (kind == HEARING_SILENCE && !talk_we_decide(talk))
        return (Blame){CHECK_FIRST_MOVE, "when the first move was its own",
                       HINT_FIRST
                       "; and the move must be a write of its own, after the host's name"};
    if (!is_rematch)
        return (Blame){CHECK_LEGAL_MOVES, "when its first move was due",
                       kind == HEARING_WRONG ? NULL : HINT_SPELLING};
    if (kind == HEARING_WRONG)
        return (Blame){CHECK_REMATCH, "at the start of a rematch",
                       "the answer is exactly \"Play Again\", and only moves follow it"};
    /* Rematches work, so what differs is how the last match ended. */
    if (talk_we_decide(talk) && report_has(exam->report, CHECK_REMATCH, STATUS_PASS))
        return (Blame){exam->last_stop, "at the start of the next match", HINT_STOP};
    return (Blame){CHECK_REMATCH, "at the start of a rematch",
                   "stop when a match is over, and " HINT_CLEAR};
}

static Blame blame_move(const Exam *exam, HearingKind kind)
{
    /* In digits, "2,1" starts with a move. */
    Blame misread = {CHECK_LEGAL_MOVES, "where a move alone was due", NULL};
    const GString *input = exam->talk.wire.input;
    if (kind == HEARING_TAKEN && !sent_a_move(exam) && !g_ascii_isspace(input->str[input->len - 1]))
        return misread;
    if (kind == HEARING_TAKEN)
        return (Blame){CHECK_LEGAL_MOVES, "for a cell that is taken", CURE_TAKEN_CELL};
    if (!exam->has_moved)
        return blame_start(exam, kind);
    if (kind == HEARING_OUT_OF_TURN && !sent_a_move(exam))
        return misread;
    if (kind == HEARING_OUT_OF_TURN)
        return (Blame){CHECK_LEGAL_MOVES, "when the turn was the checker's",
                       "after sending a move, ignore clicks until the other player's has arrived"};
    if (exam->n_rematches == 1)
        return (Blame){CHECK_REMATCH, "in the middle of the first rematch", HINT_CLEAR};
    if (kind == HEARING_WRONG)
        return (Blame){CHECK_LEGAL_MOVES, "in the middle of a match", NULL};
    if (dialect_is_auto(exam->talk.visit->dialect) && exam->talk.script.board.n_moves == 2 &&
        exam->n_rematches == 0)
        return (Blame){CHECK_LEGAL_MOVES, "after the checker's first move",
                       "if it could not read that move, " CURE_DIALECT_FILE};
    return (Blame){CHECK_LEGAL_MOVES, "in the middle of a match",
                   "it may take the match for over, or have misread a move: check its test for a "
                   "line, and that --dialect counts cells from the same number as it does"};
}

static char *describe(const Exam *exam, HearingKind kind)
{
    const Talk *talk = &exam->talk;
    if (kind == HEARING_CLOSED)
        return g_strdup("closed the connection");
    if (kind == HEARING_SILENCE) {
        g_autofree char *timeout = duration_format(talk->visit->timeout_ms);
        return g_strconcat("sent nothing for ", timeout, NULL);
    }
    g_autofree char *quoted = line_quote(talk->wire.latest->str, talk->wire.latest->len);
    return g_strconcat("sent ", quoted, NULL);
}

static char *expectation(const Talk *talk, HearingKind kind)
{
    if (talk_is_ours(talk))
        return g_strdup(kind == HEARING_CLOSED ? "it to wait" : "nothing more");
    if (talk->must_learn && talk->script.stage == STAGE_MOVE)
        return g_strdup("a move of one digit or two, such as \"5\", \"1,1\" or \"b5\"");
    return script_expectation(&talk->script);
}

void exam_blame(Exam *exam, HearingKind kind)
{
    Talk *talk = &exam->talk;
    /* A close shows that unknown words meant quitting. */
    if (kind == HEARING_WRONG)
        wire_await_close(&talk->wire, wire_now_ms() + LIMIT_CHECK_SHORTEST_WATCH_MS);
    Stage stage = talk->script.stage;
    Blame blame = stage <= STAGE_REPLY                         ? blame_opening(exam, kind)
                  : talk->script.board.outcome != OUTCOME_OPEN ? blame_ending(exam, kind)
                                                               : blame_move(exam, kind);
    const GString *latest = talk->wire.latest;
    g_autofree char *cure = cure_for_bytes(&talk->script, latest->str, latest->len);
    g_autofree char *deed = describe(exam, kind);
    g_autofree char *expected = expectation(talk, kind);
    gboolean is_stop = blame.check >= CHECK_STOPS_AT_WIN && blame.check <= CHECK_STOPS_AT_TIE;
    const char *line = steer_line_name(&talk->script.board);
    g_autofree char *context =
        is_stop ? g_strdup_printf(" (%s%s)", exam_ending(blame.check), line) : g_strdup("");
    report_trouble(exam->report, blame.check, STATUS_FAIL, &talk->wire, blame.hint ?: cure,
                   "it %s %s%s; expected %s", deed, blame.when, context, expected);
}
