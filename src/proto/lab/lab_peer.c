/* Connects a lab client to the hub, and explains to its author why a connection ended. */
#include "games/registry.h"
#include "proto/lab/advice.h"
#include "proto/lab/lab.h"
#include "proto/line.h"

const char *lab_label(const LabHandler *lab)
{
    return *lab->name ? lab->name : "a client";
}

void lab_note_failure(LabHandler *lab, const char *detail)
{
    lab_set_problem(lab, detail);
    session_note(lab->session, "lab-failure", "%s (dialect %s): %s", lab_label(lab),
                 lab->script.dialect->name, detail);
}

static void set_end_reason(LabHandler *lab, const char *why)
{
    if (!lab->end_reason)
        lab->end_reason = g_strdup(why);
}

static void on_match_over(LabHandler *lab, const Match *match)
{
    lab->phase = PHASE_OVER;
    lab->n_finished++;
    lab->board = match->board;
    if (match->reason == REASON_RULES) {
        lab_save_progress(lab);
        return;
    }
    if (match_result_for(match, peer_stats(lab->peer).seat) == RESULT_LOSS &&
        match->reason == REASON_TIMEOUT)
        lab_end_series(lab, ENDING_TIMEOUT, "the client did not move in time");
    else
        lab_end_series(lab, ENDING_ABORTED, match->detail);
    if (match->reason == REASON_TIMEOUT && match->detail)
        lab_note_failure(lab, match->detail);
    g_autofree char *why = g_strdup_printf("the match has ended: %s", reason_name(match->reason));
    set_end_reason(lab, why);
}

static void on_peer_event(void *data, const PeerEvent *event)
{
    LabHandler *lab = data;
    switch (event->kind) {
    case EVENT_START:
    case EVENT_MOVED:
        lab->phase = PHASE_PLAYING;
        lab->board = event->match->board;
        break;
    case EVENT_OVER:
        on_match_over(lab, event->match);
        break;
    case EVENT_DECLINED:
    case EVENT_CANCELLED:
        set_end_reason(lab,
                       "the person who hosts declined to play, or is busy; connect again later");
        break;
    case EVENT_LEFT:
        set_end_reason(lab, "the host has ended the series");
        break;
    case EVENT_REPLACED:
    case EVENT_KICKED:
        lab_count_matches(lab);
        lab_end_series(lab, ENDING_ABORTED, event->text);
        lab->peer = NULL;
        session_set_peer(lab->session, NULL);
        set_end_reason(lab, event->text ?: "another connection took over this match");
        break;
    default:
        break;
    }
    session_wake(lab->session);
}

/* Before the host's name, any client shows an error line to its user; later it would be taken for
 * a move. */
static void close_refused(LabHandler *lab, Refusal refusal, const char *why)
{
    if (lab->script.stage <= STAGE_REPLY || lab->script.dialect->can_refuse)
        session_send_error(lab->session, refusal, why);
    lab_end_series(lab, ENDING_ABORTED, why);
    session_note(lab->session, "lab-closed", "%s: %s", lab_label(lab), why);
    session_close(lab->session);
}

static gboolean join(LabHandler *lab, GError **error)
{
    if (!lab_identify(lab, error))
        return FALSE;
    PeerIdentity identity = {.name = lab->name,
                             .is_lab = TRUE,
                             .has_lab_code = lab->record.is_registered,
                             .claimed_name =
                                 *lab->record.claimed_name ? lab->record.claimed_name : NULL};
    lab->peer = session_join(lab->session, &identity, on_peer_event, lab, error);
    if (!lab->peer)
        return FALSE;
    session_set_peer(lab->session, lab->peer);
    if (lab->learner)
        peer_use_provisional_boards(lab->peer);
    peer_welcome(lab->peer, &identity);
    return TRUE;
}

static gboolean play_house(LabHandler *lab, GError **error)
{
    Seek seek = {.rules = &tictactoe_rules,
                 .opponent.kind = OPPONENT_HOUSE,
                 .seat = script_seat(&lab->script, SIDE_CLIENT)};
    return peer_play(lab->peer, &seek, error);
}

void lab_join(LabHandler *lab)
{
    lab->phase = PHASE_AWAITING_MATCH;
    gint64 wait_ms = lab_count_code_attempt(lab);
    if (wait_ms > 0)
        lab->join_at_ms = session_now_ms(lab->session) + wait_ms;
    else
        lab_join_now(lab);
}

void lab_join_now(LabHandler *lab)
{
    g_autoptr(GError) error = NULL;
    lab->join_at_ms = 0;
    lab->is_first_match_due = join(lab, &error);
    if (error)
        close_refused(lab, error->code, error->message);
}

void lab_ask_first_match(LabHandler *lab)
{
    g_autoptr(GError) error = NULL;
    lab->is_first_match_due = FALSE;
    if (!play_house(lab, &error))
        close_refused(lab, error->code, error->message);
}

void lab_ask_again(LabHandler *lab)
{
    g_autoptr(GError) error = NULL;
    lab->phase = PHASE_AWAITING_MATCH;
    if (!peer_again(lab->peer, &error))
        close_refused(lab, error->code, error->message);
}

void lab_play(LabHandler *lab, Move move)
{
    g_autoptr(GError) error = NULL;
    if (!peer_move(lab->peer, tictactoe_rules.move_names[move], TARGET_CURRENT, &error))
        close_refused(lab, error->code, error->message);
}

void lab_quit(LabHandler *lab)
{
    g_autofree char *detail = lab->peer ? lab_explain_early_quit(lab) : NULL;
    lab_end_series(lab, ENDING_QUIT, NULL);
    if (detail) {
        lab_note_failure(lab, detail);
        peer_forfeit(lab->peer, REASON_RESIGNED, detail);
    } else if (lab->peer) {
        peer_give_up(lab->peer);
    }
    session_close(lab->session);
}

/* A student looks for the explanation among the matches, so a mistake outside one gets a match of
 * its own, which is aborted and counts for nobody. A person as host is not troubled with that. */
static void abort_a_match(LabHandler *lab, const char *detail)
{
    if (hub_settings(session_hub(lab->session))->house_is_person)
        return;
    if (lab->phase != PHASE_AWAITING_NAME)
        peer_again(lab->peer, NULL);
    else if (lab_count_code_attempt(lab) == 0 && join(lab, NULL) &&
             !session_is_slowed(lab->session))
        play_house(lab, NULL);
    session_set_peer(lab->session, NULL);
    if (!lab->peer)
        return;
    lab_count_matches(lab);
    peer_leave(g_steal_pointer(&lab->peer), detail);
}

char *lab_cure(const LabHandler *lab, Advice advice)
{
    g_autofree char *cure = advice_text(advice, READER_GUEST);
    return g_strconcat(cure,
                       lab->has_played_on
                           ? ". Or your program missed the end of a match, since it moved on "
                             "without sending \"Play Again\": test all eight lines after every move"
                           : NULL,
                       NULL);
}

char *lab_explain_mistake(const LabHandler *lab, const char *expected, Advice advice)
{
    g_autofree char *received = line_quote(lab->received->str, lab->received->len);
    g_autofree char *cure = lab_cure(lab, advice);
    return g_strdup_printf("received %s; expected %s; likely cure: %s", received, expected, cure);
}

Advice lab_advice_on_taken_cell(const LabHandler *lab, Move move)
{
    Board board = lab_view(lab).board;
    if (lab->n_finished > 0 || board.n_moves == 0 || board.moves[board.n_moves - 1] != move)
        return (Advice){ADVICE_TAKEN_CELL, NULL};
    return (Advice){ADVICE_TAKEN_CELL
                    ". If it shows the host's moves one turn late, it took the host's name for a "
                    "move: call recv() once for that name before you play",
                    NULL};
}

void lab_fail(LabHandler *lab, const char *expected, Advice advice)
{
    g_autofree char *detail = lab_explain_mistake(lab, expected, advice);
    lab_end_series(lab, ENDING_CUT_OFF, NULL);
    if (lab->phase == PHASE_AWAITING_NAME || (lab->peer && lab->phase == PHASE_OVER))
        abort_a_match(lab, detail);
    else if (lab->peer)
        peer_forfeit(lab->peer, REASON_ILLEGAL_MOVE, detail);
    lab_note_failure(lab, detail);
    session_close(lab->session);
}

gboolean lab_wait(LabHandler *lab, const char *expected)
{
    if (lab->end_reason) {
        close_refused(lab, REFUSAL_NO_MATCH, lab->end_reason);
        return FALSE;
    }
    if (expected)
        lab_begin_wait(lab, expected);
    if (lab->input.has_ended && (expected || lab->input.length == 0))
        session_close(lab->session);
    return FALSE;
}

void lab_leave(LabHandler *lab)
{
    g_autofree char *detail = lab->record.ending == ENDING_NONE ? lab_explain_close(lab) : NULL;
    if (detail && lab->phase == PHASE_AWAITING_NAME)
        abort_a_match(lab, detail);
    if (!lab->peer)
        return;
    peer_abandon(lab->peer, detail, !lab->record.has_sent_more_than_name);
    lab_count_matches(lab);
    session_set_peer(lab->session, NULL);
    peer_leave(g_steal_pointer(&lab->peer), detail);
}
