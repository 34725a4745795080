#include "tools/check/probes.h"

#define ANY_CELL "Click any free cell."

gint64 probe_patience_ms(const Talk *talk)
{
    return MIN(talk->visit->timeout_ms, LIMIT_CHECK_PROBE_MS + 3 * talk->slowest_ms);
}

static gboolean take_step(Talk *talk, gint64 patience_ms)
{
    gboolean is_move = talk->script.stage == STAGE_MOVE;
    if (talk_is_ours(talk)) {
        Move moves[GAME_MAX_MOVES];
        talk_say(talk, is_move && talk_safe_moves(talk, moves) ? moves[0] : CHOICE_NONE);
        return TRUE;
    }
    Hearing hearing = talk_hear(talk, patience_ms, is_move ? ANY_CELL : NULL);
    if (hearing.kind != HEARING_MESSAGE || hearing.heard.choice == CHOICE_QUIT)
        return FALSE;
    talk_accept(talk, &hearing);
    return TRUE;
}

/* A host that is not listening still has its connections queued, so only an answer shows it. */
static gboolean reach(Talk *talk, Stage stage, int n_moves)
{
    while (talk->script.stage != stage || talk->script.board.n_moves < n_moves) {
        gboolean has_answered = talk->script.board.n_moves > 1 || talk->script.names[SIDE_HOST];
        if (!take_step(talk, has_answered ? talk->visit->timeout_ms : probe_patience_ms(talk)))
            return FALSE;
    }
    return TRUE;
}

static gboolean can_glue(const Visit *visit)
{
    if (!dialect_host_moves_first(visit->dialect) &&
        !dialect_phrases(visit->dialect, PHRASE_AGAIN_REPLY)[0])
        return TRUE;
    report_skip(visit->report, CHECK_GLUED, "in this dialect no move follows the client's answer");
    return FALSE;
}

void probe_glued(Talk *talk)
{
    if (!can_glue(talk->visit))
        return;
    g_autofree char *again = script_say(&talk->script, CHOICE_AGAIN);
    g_autofree char *move = script_say(&talk->script, 0);
    g_autofree char *both = g_strconcat(again, move, NULL);
    talk_send(talk, both);
    while (talk_is_ours(talk))
        talk_say(talk, CHOICE_NONE);
    if (take_step(talk, probe_patience_ms(talk)))
        report_pass(talk->visit->report, CHECK_GLUED, "it read two messages from one write");
    else
        report_trouble(talk->visit->report, CHECK_GLUED, STATUS_WARN, &talk->wire,
                       "TCP may join two sends: if the text starts with \"Play Again\", keep the "
                       "rest as the next move",
                       "it did not answer a move that arrived together with the rematch");
}

void probe_hang_up(Talk *talk)
{
    Wire *wire = &talk->wire;
    if (talk->was_prompted)
        visit_tell(talk->visit,
                   "The checker hangs up. Dismiss any dialog that your program shows.");
    wire_hang_up(wire);
    gint64 deadline_ms = wire_now_ms() + probe_patience_ms(talk);
    while (wire_receive(wire, deadline_ms))
        continue;
    if (wire->has_ended)
        report_pass(talk->visit->report, CHECK_DISCONNECT,
                    "it closed when the checker hung up; its console should show no traceback");
    else
        report_trouble(talk->visit->report, CHECK_DISCONNECT, STATUS_WARN, wire,
                       "recv() returns no bytes once the other side has gone: end the series "
                       "there, and close the socket",
                       "it kept the connection open after the checker hung up in mid-match");
}

/* Connects, plays at least a move each, up to that stage, runs the probe and hangs up. */
static gboolean call(const Visit *visit, Stage stage, void (*probe)(Talk *talk))
{
    int fd = visit_open(visit, NULL);
    if (fd < 0)
        return FALSE;
    g_auto(Talk) talk;
    talk_init(&talk, visit, fd);
    gboolean has_reached = reach(&talk, stage, 2);
    if (has_reached && probe)
        probe(&talk);
    return has_reached;
}

static void probe_next_client(Talk *talk)
{
    wire_hang_up(&talk->wire);
    if (call(talk->visit, STAGE_MOVE, NULL))
        report_pass(talk->visit->report, CHECK_DISCONNECT,
                    "it served the next client after one left in mid-match");
    else
        report_trouble(talk->visit->report, CHECK_DISCONNECT, STATUS_WARN, &talk->wire,
                       "recv() returns no bytes once the client has gone: end the series there",
                       "it served no further client after one left in mid-match");
}

void probes_run(const Visit *visit)
{
    if (visit->finale != FINALE_GLUED && can_glue(visit) && !call(visit, STAGE_ANSWER, probe_glued))
        report_skip(visit->report, CHECK_GLUED,
                    "it takes no second connection: start it again, and add --glued");
    else if (call(visit, STAGE_MOVE, probe_next_client))
        return;
    report_skip(visit->report, CHECK_DISCONNECT,
                "it takes no further connection: start it again, and add --disconnect");
}
