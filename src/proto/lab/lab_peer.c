/* Connects a lab client to the hub, and explains to its author why a connection ended. */
#include "base/text.h"
#include "games/registry.h"
#include "proto/lab/advice.h"
#include "proto/lab/lab.h"
#include "proto/line.h"

#include <string.h>

#define GUEST "guest"

static char *quote(const GString *bytes)
{
    return line_quote(bytes->str, bytes->len);
}

static void note_failure(LabHandler *lab, const char *detail)
{
    lab_set_problem(lab, detail);
    session_note(lab->session, "lab-failure", "%s (dialect %s): %s",
                 *lab->name ? lab->name : "a client", lab->script.dialect->name, detail);
}

static void set_end_reason(LabHandler *lab, const char *why)
{
    if (!lab->end_reason)
        lab->end_reason = g_strdup(why);
}

static void on_match_over(LabHandler *lab, const Match *match)
{
    lab->phase = PHASE_OVER;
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
        note_failure(lab, match->detail);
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
        set_end_reason(lab, "the host will not play just now");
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
        set_end_reason(lab, event->text ?: "the seat was taken over");
        break;
    default:
        break;
    }
    session_wake(lab->session);
}

/* A lab client cannot be asked for another name, so a valid one is made from what it sent. */
static void choose_name(LabHandler *lab)
{
    const char *sent = lab->script.names[SIDE_CLIENT] ?: lab->received->str;
    g_autoptr(GString) shown = line_without_secrets(sent, strlen(sent));
    g_autoptr(GString) kept = g_string_new(NULL);
    for (const char *c = shown->str; *c; c++) {
        if (g_ascii_isalnum(*c))
            g_string_append_c(kept, *c);
    }
    g_strlcpy(lab->name, kept->str, sizeof lab->name);
    const Hub *hub = session_hub(lab->session);
    for (guint n = 1; !name_check(lab->name, NULL) || hub_name_is_registered(hub, lab->name); n++) {
        g_autofree char *ending = n == 1 ? g_strdup(GUEST) : g_strdup_printf("%u" GUEST, n);
        g_snprintf(lab->name, sizeof lab->name, "%.*s%s", (int)(LIMIT_NAME_BYTES - strlen(ending)),
                   kept->str, ending);
    }
    if (!g_str_has_prefix(kept->str, lab->name)) {
        g_autofree char *quoted = text_quote(kept->str, -1);
        session_note(lab->session, "lab-renamed", "the name %s is not free, so it plays as %s",
                     quoted, lab->name);
    }
}

/* Before the host's name, any client shows an error line to its user; later it would be taken for
 * a move. */
static void close_refused(LabHandler *lab, Refusal refusal, const char *why)
{
    if (lab->script.stage <= STAGE_REPLY || lab->script.dialect->can_refuse)
        session_send_error(lab->session, refusal, why);
    lab_end_series(lab, ENDING_ABORTED, why);
    session_note(lab->session, "lab-closed", "%s: %s", lab->name, why);
    session_close(lab->session);
}

static gboolean join(LabHandler *lab, GError **error)
{
    Hub *hub = session_hub(lab->session);
    choose_name(lab);
    if (hub_settings(hub)->registered_only)
        return refuse(error, REFUSAL_BAD_TOKEN,
                      "only registered players may play here, and the lab level has no tokens");
    PeerIdentity identity = {.name = lab->name, .is_lab = TRUE};
    lab->peer = peer_join(hub, &identity, on_peer_event, lab, error);
    if (!lab->peer)
        return FALSE;
    session_set_peer(lab->session, lab->peer);
    lab->record.is_registered = hub_name_is_registered(hub, lab->name);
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
    g_autoptr(GError) error = NULL;
    lab->phase = PHASE_AWAITING_MATCH;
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
    lab_end_series(lab, ENDING_QUIT, NULL);
    if (lab->peer)
        peer_give_up(lab->peer);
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
    else if (join(lab, NULL))
        play_house(lab, NULL);
    session_set_peer(lab->session, NULL);
    if (!lab->peer)
        return;
    lab_count_matches(lab);
    peer_leave(g_steal_pointer(&lab->peer), detail);
}

void lab_fail(LabHandler *lab, const char *expected, const char *advice)
{
    g_autofree char *received = quote(lab->received);
    g_autofree char *detail =
        g_strdup_printf("received %s; expected %s; likely cure: %s", received, expected, advice);
    lab_end_series(lab, ENDING_CUT_OFF, NULL);
    if (lab->phase == PHASE_AWAITING_NAME || (lab->peer && lab->phase == PHASE_OVER))
        abort_a_match(lab, detail);
    else if (lab->peer)
        peer_forfeit(lab->peer, REASON_ILLEGAL_MOVE, detail);
    note_failure(lab, detail);
    session_close(lab->session);
}

static char *explain_silence(const LabHandler *lab, const char *expected)
{
    g_autofree char *sent = quote(lab->sent);
    g_autofree char *received = quote(lab->received);
    const char *advice = "it may be waiting too, for a line end or another message, or be unable "
                         "to read ours: run noughts-check client, and state its --dialect";
    if (lab->script.dialect->can_refuse)
        advice = lab->input.length > 0 ? ADVICE_LINE_END : "move in time";
    else if (lab->input.length > 0)
        advice = "that is only the start of a message: send the rest, or state another --dialect";
    else if (lab->board.n_moves == 0 && g_ascii_isdigit(lab->name[strlen(lab->name) - 1]))
        advice = "if its first move ran into its name, receive the host's name before moving; else "
                 "run noughts-check client";
    return g_strdup_printf("last received %s, last sent %s; expected %s; likely cure: %s", received,
                           sent, expected, advice);
}

/* The student is looking at a frozen window now, long before the turn's time is up. */
static void note_stall(LabHandler *lab, const char *detail)
{
    if (lab->input.length == 0 || lab->has_noted_stall || !lab_is_quiet(lab, LIMIT_LAB_STALL_MS))
        return;
    lab->has_noted_stall = TRUE;
    session_note(lab->session, "lab-stalled", "%s (dialect %s) has stalled: %s", lab->name,
                 lab->script.dialect->name, detail);
}

gboolean lab_wait(LabHandler *lab, const char *expected)
{
    if (lab->end_reason) {
        close_refused(lab, REFUSAL_NO_MATCH, lab->end_reason);
    } else if (lab->input.has_ended && (expected || lab->input.length == 0)) {
        session_close(lab->session);
    } else if (expected && lab->phase == PHASE_PLAYING) {
        g_autofree char *detail = explain_silence(lab, expected);
        peer_explain_timeout(lab->peer, detail);
        note_stall(lab, detail);
    }
    return FALSE;
}

/* A client that cannot read a move usually crashes, and closing is all that we see of it. */
static char *explain_leaving(const LabHandler *lab)
{
    g_autofree char *sent = quote(lab->sent);
    g_autofree char *received = quote(lab->received);
    return g_strdup_printf("the connection closed in mid-match: last received %s, last sent %s; "
                           "expected a move; likely cure: if it crashed or hung on reading that, "
                           "state its --dialect, or " ADVICE_DIALECT_FILE,
                           received, sent);
}

void lab_leave(LabHandler *lab)
{
    if (!lab->peer)
        return;
    const Match *match = peer_match(lab->peer);
    gboolean is_mid_match = lab->phase == PHASE_PLAYING && match_turn(match) != SEAT_NONE;
    gboolean is_program = !lab->script.dialect->can_refuse;
    g_autofree char *detail = is_mid_match && is_program ? explain_leaving(lab) : NULL;
    /* To close at the start of a rematch is an ordinary way to end a series. */
    if (detail && (match->board.n_moves > (int)script_seat(&lab->script, SIDE_CLIENT) ||
                   peer_stats(lab->peer).tally.played == 0))
        note_failure(lab, detail);
    lab_count_matches(lab);
    session_set_peer(lab->session, NULL);
    peer_leave(g_steal_pointer(&lab->peer), detail);
}
