#include "tools/check/exam.h"

#include "base/name.h"
#include "proto/line.h"
#include "tools/check/dialect_text.h"
#include "tools/check/probes.h"

#include <string.h>

typedef enum {
    STEP_ON,
    STEP_ENDED,
    STEP_BROKEN,
} Step;

Check exam_stop_check(const Exam *exam)
{
    const Talk *talk = &exam->talk;
    Seat winner = outcome_winner(talk->script.board.outcome);
    if (winner == SEAT_NONE)
        return CHECK_STOPS_AT_TIE;
    return winner == script_seat(&talk->script, talk->visit->own_side) ? CHECK_STOPS_AT_LOSS
                                                                       : CHECK_STOPS_AT_WIN;
}

const char *exam_ending(Check stop_check)
{
    if (stop_check == CHECK_STOPS_AT_TIE)
        return "the board was full";
    return stop_check == CHECK_STOPS_AT_WIN ? "it had won" : "it had lost";
}

/* For the person, as a match ends. */
static const char *announcement(const Exam *exam)
{
    Check check = exam_stop_check(exam);
    if (check == CHECK_STOPS_AT_TIE)
        return "The match is a tie.";
    return check == CHECK_STOPS_AT_WIN ? "You have won." : "You have lost.";
}

static void pass_stop(Exam *exam, Check check)
{
    g_autofree char *text = g_strconcat("it stopped when ", exam_ending(check), NULL);
    report_pass(exam->report, check, text);
}

static void finish_match(Exam *exam)
{
    steer_finish_match(exam->steer, &exam->talk.script.board);
    exam->last_stop = exam_stop_check(exam);
    if (exam->n_rematches > 0)
        report_pass(exam->report, CHECK_REMATCH, "it played a rematch on a clean board");
}

static gboolean has_enough(const Exam *exam)
{
    return steer_has_seen_all(exam->steer) || exam->n_rematches + 1 >= LIMIT_CHECK_STEERED_MATCHES;
}

/* A client that would play for ever is hung up on too. */
static void start_rematch(Exam *exam)
{
    exam->will_hang_up = exam->talk.visit->finale == FINALE_DISCONNECT
                             ? has_enough(exam)
                             : exam->n_rematches + 1 == LIMIT_CHECK_MATCHES;
    exam->n_rematches++;
    exam->has_moved = FALSE;
}

/* A client has no word for declining the rematch of a host that plays X. */
static gboolean may_leave(const Exam *exam)
{
    const Talk *talk = &exam->talk;
    return talk->visit->own_side == SIDE_HOST && talk_we_decide(talk) &&
           (talk->script.stage == STAGE_ANSWER || (exam->n_rematches > 0 && !exam->has_moved));
}

static Step meet_trouble(Exam *exam, HearingKind kind)
{
    if (kind == HEARING_CLOSED && may_leave(exam)) {
        report_skip(exam->report, CHECK_QUIT, "in this dialect it is the host that quits");
        return STEP_ENDED;
    }
    exam_blame(exam, kind);
    return STEP_BROKEN;
}

static Step check_host_quits(Exam *exam)
{
    Talk *talk = &exam->talk;
    Script afresh = talk->script;
    script_advance(&afresh, CHOICE_AGAIN);
    talk_say(talk, CHOICE_QUIT);
    HearingKind kind = talk_watch(talk, probe_patience_ms(talk));
    if (kind == HEARING_SILENCE && afresh.stage == STAGE_MOVE) {
        g_autofree char *move = script_spell(&afresh, 0);
        talk_send(talk, move);
        kind = talk_watch(talk, probe_patience_ms(talk));
    }
    const GString *input = talk->wire.input;
    if (kind == HEARING_CLOSED)
        report_pass(exam->report, CHECK_QUIT, "it ended the series when told to");
    else if (talk_is_a_move(talk, input->str, input->len))
        report_trouble(exam->report, CHECK_QUIT, STATUS_FAIL, &talk->wire,
                       "on \"Fun Times\", show the statistics and start no other match",
                       "it played on after the checker had quit");
    else
        report_trouble(exam->report, CHECK_QUIT, STATUS_WARN, &talk->wire,
                       "show the statistics on its own screen, and close the socket: some clients "
                       "wait for that",
                       kind == HEARING_SILENCE ? "it left the connection open after the series"
                                               : "it sent more after the series");
    return STEP_ENDED;
}

/* A side that waits after a match may be waiting for a move, so only the next match shows that it
 * saw the end. We never quit on an ending that has not been shown so. */
static Step answer(Exam *exam)
{
    Finale finale = exam->talk.visit->finale;
    gboolean is_new = steer_is_new_ending(exam->steer, &exam->talk.script.board);
    finish_match(exam);
    if (!has_enough(exam) || is_new || finale == FINALE_DISCONNECT) {
        talk_say(&exam->talk, CHOICE_AGAIN);
        start_rematch(exam);
        return STEP_ON;
    }
    if (finale == FINALE_QUIT)
        return check_host_quits(exam);
    probe_glued(&exam->talk);
    report_skip(exam->report, CHECK_QUIT, "--glued took its place");
    return STEP_ENDED;
}

static Step hang_up(Exam *exam)
{
    probe_hang_up(&exam->talk);
    report_skip(exam->report, CHECK_QUIT,
                exam->talk.visit->finale == FINALE_DISCONNECT ? "--disconnect took its place"
                                                              : "it always chose to play again");
    return STEP_ENDED;
}

static Step speak(Exam *exam)
{
    Talk *talk = &exam->talk;
    const Script *script = &talk->script;
    gboolean is_turning_point =
        script->stage == STAGE_MOVE ? script->board.n_moves == 0 : script->index == 0;
    if (script->stage == STAGE_ANSWER && talk->was_prompted)
        visit_tell(talk->visit, "%s If your program still asks for a move, click any free cell.",
                   announcement(exam));
    HearingKind kind =
        talk_watch(talk, is_turning_point ? talk_watch_ms(talk) : LIMIT_CHECK_GLANCE_MS);
    if (kind != HEARING_SILENCE)
        return meet_trouble(exam, kind);

    if (script->stage == STAGE_ANSWER)
        return answer(exam);
    if (script->stage == STAGE_MOVE && exam->will_hang_up && exam->has_moved)
        return hang_up(exam);
    Move moves[GAME_MAX_MOVES];
    int count = script->stage == STAGE_MOVE ? talk_safe_moves(talk, moves) : 0;
    talk_say(talk, count ? steer_choose(exam->steer, &script->board, moves, count) : CHOICE_NONE);
    return STEP_ON;
}

static char *prompt_for_move(Exam *exam)
{
    const Board *board = &exam->talk.script.board;
    const char *advice = visit_cell_name(steer_advise(exam->steer, board));
    GString *prompt = g_string_new(NULL);
    if (!exam->has_moved)
        g_string_printf(prompt, "Match %d. ", exam->n_rematches + 1);
    if (board->n_moves > 0)
        g_string_append_printf(prompt, "The checker took the %s. ",
                               visit_cell_name(board->moves[board->n_moves - 1]));
    g_string_append_printf(prompt, "Click the %s cell.", advice);
    return g_string_free(prompt, FALSE);
}

static char *prompt_for(Exam *exam)
{
    const Script *script = &exam->talk.script;
    switch (script->stage) {
    case STAGE_NAME:
        return g_strdup("Enter a name, if your program asks for one.");
    case STAGE_GREETING:
    case STAGE_REPLY:
        return g_strdup("Accept the player, if your program asks you to.");
    case STAGE_MOVE:
        return prompt_for_move(exam);
    case STAGE_ANSWER:
        steer_finish_match(exam->steer, &script->board);
        return g_strdup_printf("%s Choose %s.", announcement(exam),
                               has_enough(exam) && exam->talk.visit->finale == FINALE_QUIT
                                   ? "not to play again"
                                   : "to play again");
    default:
        return NULL;
    }
}

/* A wrong name does not stop the exam. A move that ran into the host's name does. */
static Step check_name(Exam *exam)
{
    Talk *talk = &exam->talk;
    gboolean is_hosts = talk->visit->own_side == SIDE_CLIENT;
    const char *name = talk->script.names[is_hosts ? SIDE_HOST : SIDE_CLIENT];
    g_autofree char *quoted = line_quote(name, strlen(name));
    if (is_hosts && g_str_has_prefix(name, HOUSE_NAME)) {
        const char *rest = name + strlen(HOUSE_NAME);
        if (talk_we_decide(talk) && talk_is_a_move(talk, rest, strlen(rest))) {
            g_string_assign(talk->wire.input, rest);
            return meet_trouble(exam, HEARING_OUT_OF_TURN);
        }
    }
    if (is_hosts && !name_equal(name, HOUSE_NAME))
        report_trouble(exam->report, CHECK_NAMES, STATUS_FAIL, &talk->wire,
                       "the lab has the host send exactly \"player1\", whoever is playing",
                       "it gave its name as %s; expected \"player1\"", quoted);
    if (!is_hosts && (!*name || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)]))
        report_trouble(exam->report, CHECK_NAMES, STATUS_FAIL, &talk->wire,
                       "send the name alone, and ask for another unless name.isalnum()",
                       "it gave its name as %s; expected letters and digits", quoted);
    return STEP_ON;
}

static void check_pause(Exam *exam, const Hearing *hearing)
{
    Talk *talk = &exam->talk;
    if (hearing->was_glued)
        report_trouble(exam->report, CHECK_GLUED, STATUS_WARN, &talk->wire,
                       "pause for 0.2 s between two sends: most lab programs take one recv() for "
                       "one message",
                       "it sent two messages with no pause between them");
    else if (talk->heard_last && talk->visit->own_side == SIDE_HOST)
        report_pass(exam->report, CHECK_GLUED, "it kept its messages apart");
}

/* We read a message in any case, but other students' programs do not. */
static void check_case(Exam *exam, const Heard *heard)
{
    const Talk *talk = &exam->talk;
    g_autofree char *due =
        heard->has_name ? g_strdup(HOUSE_NAME) : script_spell(&talk->script, heard->choice);
    const char *sent = talk->wire.input->str;
    size_t length = strlen(due);
    gboolean is_own_choice = heard->has_name && talk->visit->own_side == SIDE_HOST;
    if (is_own_choice || g_ascii_strncasecmp(sent, due, length) != 0 || g_str_has_prefix(sent, due))
        return;
    g_autofree char *quoted = line_quote(sent, length);
    g_autofree char *expected = line_quote(due, strlen(due));
    report_trouble(exam->report, CHECK_WORDING, STATUS_WARN, &talk->wire,
                   "keep to the same capitals: most lab programs compare messages with ==",
                   "it sent %s for %s", quoted, expected);
}

static void pass_move(Exam *exam, Move move)
{
    steer_observe(exam->steer, &exam->talk.script.board, move);
    if (!exam->has_moved && exam->n_rematches > 0)
        pass_stop(exam, exam->last_stop);
    exam->has_moved = TRUE;
    report_pass(exam->report, CHECK_FIRST_MOVE,
                talk_we_decide(&exam->talk) ? "it waited for the first move"
                                            : "it made the first move");
    report_pass(exam->report, CHECK_LEGAL_MOVES, "it moved in turn, and to free cells");
}

static Step check_quitting(Exam *exam)
{
    Talk *talk = &exam->talk;
    if (talk_watch(talk, talk_watch_ms(talk)) == HEARING_OUT_OF_TURN) {
        g_autofree char *quoted = line_quote(talk->wire.input->str, talk->wire.input->len);
        report_trouble(exam->report, CHECK_QUIT, STATUS_FAIL, &talk->wire,
                       "send exactly \"Fun Times\" and nothing after it, or list its own words "
                       "under quit in a dialect file",
                       "it sent %s after its words for quitting", quoted);
    }
    report_pass(exam->report, CHECK_QUIT, "it said that it quits");
    return STEP_ENDED;
}

static Step listen_to_it(Exam *exam)
{
    Talk *talk = &exam->talk;
    g_autofree char *prompt = prompt_for(exam);
    Hearing hearing = talk_hear(talk, talk->visit->timeout_ms, prompt);
    Stage stage = talk->script.stage;
    int choice = hearing.heard.choice;
    if (hearing.kind != HEARING_MESSAGE)
        return meet_trouble(exam, hearing.kind);
    if (stage == STAGE_MOVE && choice == CHOICE_QUIT && !may_leave(exam))
        return meet_trouble(exam, HEARING_WRONG);

    check_pause(exam, &hearing);
    check_case(exam, &hearing.heard);
    if (stage == STAGE_ANSWER) {
        finish_match(exam);
        pass_stop(exam, exam->last_stop);
    } else if (stage == STAGE_MOVE && choice != CHOICE_QUIT) {
        pass_move(exam, (Move)choice);
    }
    talk_accept(talk, &hearing);
    if (choice == CHOICE_QUIT)
        return check_quitting(exam);
    if (choice == CHOICE_AGAIN)
        start_rematch(exam);
    return hearing.heard.has_name ? check_name(exam) : STEP_ON;
}

static void check_wording(Exam *exam)
{
    g_autofree char *fields = dialect_departures(exam->talk.visit->dialect);
    if (fields)
        report_trouble(exam->report, CHECK_WORDING, STATUS_WARN, &exam->talk.wire,
                       "to play with other students' programs, keep to the lab: the name, "
                       "\"player1\", moves, and \"Play Again\" or \"Fun Times\"",
                       "its dialect departs from the lab in: %s", fields);
    else
        report_pass(exam->report, CHECK_WORDING,
                    "its dialect has the lab's messages and no others");
}

static void explain_skips(Exam *exam)
{
    Report *report = exam->report;
    report_skip(report, CHECK_STOPS_AT_WIN, "it won no match");
    report_skip(report, CHECK_STOPS_AT_LOSS, "it lost no match");
    report_skip(report, CHECK_STOPS_AT_TIE, "no match was a tie");
    report_skip(report, CHECK_REMATCH, "it played no rematch");
    report_pass(report, CHECK_LINE_ENDS, "it sent no stray white space");
    if (exam->talk.visit->own_side == SIDE_HOST) {
        report_skip(report, CHECK_GLUED, "it never sent two messages in a row");
        report_skip(report, CHECK_DISCONNECT,
                    "it left first: add --disconnect, and choose to play again");
    }
}

gboolean exam_run(const Visit *visit)
{
    int fd = visit_open_checked(visit);
    if (fd < 0)
        return FALSE;
    Exam exam = {.report = visit->report};
    talk_init(&exam.talk, visit, fd);
    exam.steer = steer_new(script_seat(&exam.talk.script, visit->own_side));
    Step step = STEP_ON;
    while (step == STEP_ON) {
        if (exam.talk.script.stage == STAGE_MOVE)
            report_pass(exam.report, CHECK_NAMES, "the names were exchanged");
        step = talk_is_ours(&exam.talk) ? speak(&exam) : listen_to_it(&exam);
    }
    if (step == STEP_ENDED) {
        check_wording(&exam);
        explain_skips(&exam);
    }
    steer_free(exam.steer);
    talk_clear(&exam.talk);
    return step == STEP_ENDED;
}
