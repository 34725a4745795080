/* The protocol handler of the lab level: buffers input, and spaces out messages. */
#include "proto/lab/lab.h"

#include "proto/lab/lab_name.h"

static gint64 now_ms(const LabHandler *lab)
{
    return session_now_ms(lab->session);
}

static gboolean is_due(LabHandler *lab, gint64 due_ms)
{
    if (due_ms > now_ms(lab))
        timer_start(&lab->wake_timer, due_ms - now_ms(lab));
    return due_ms <= now_ms(lab);
}

gboolean lab_is_quiet(LabHandler *lab, gint64 quiet_ms)
{
    return lab->input.has_ended || is_due(lab, lab->received_at_ms + quiet_ms);
}

/* These programs take one recv() for one message. Only input that arrives after a message shows
 * that it has been read. */
gboolean lab_may_send(LabHandler *lab)
{
    return !lab->sent_last || is_due(lab, lab->sent_at_ms + dialect_gap_ms(lab->script.dialect));
}

void lab_send(LabHandler *lab, const char *bytes, size_t length)
{
    session_send(lab->session, bytes, length);
    g_string_append_len(g_string_truncate(lab->sent, 0), bytes, (gssize)length);
    lab->sent_at_ms = now_ms(lab);
    lab->sent_last = TRUE;
    lab_end_wait(lab);
}

void lab_consume(LabHandler *lab, size_t length)
{
    session_consume(lab->session, length);
    lab->n_seen -= length;
    lab->first_read = 0;
    lab_end_wait(lab);
}

Script lab_view(const LabHandler *lab)
{
    Script view = lab->script;
    if (lab->learner && view.stage > STAGE_REPLY)
        auto_dialect_fill_view(lab->learner, &view);
    return view;
}

static void wake(void *data)
{
    session_wake(((LabHandler *)data)->session);
}

static void *create(Session *session)
{
    LabHandler *lab = g_new0(LabHandler, 1);
    Hub *hub = session_hub(session);
    const SessionSettings *settings = session_settings(session);
    lab->session = session;
    lab->received = g_string_new(NULL);
    lab->sent = g_string_new(NULL);
    script_init(&lab->script, settings->dialect, SIDE_HOST,
                lab_host_name(settings->host_name, NULL));
    lab->received_at_ms = session_opened_at_ms(session);
    timer_init(&lab->wait.timer, hub_timers(hub), lab_on_stall, lab);
    timer_init(&lab->wake_timer, hub_timers(hub), wake, lab);
    /* A human host cannot follow two readings, so it uses the numbering that `auto` finds
     * likeliest. */
    if (settings->dialect->is_auto && !hub_settings(hub)->house_is_person)
        lab->learner = auto_dialect_new(settings->seed);
    return lab;
}

static gboolean is_blank(const PendingInput *input)
{
    for (size_t i = 0; i < input->length; i++) {
        if (!g_ascii_isspace(input->bytes[i]))
            return FALSE;
    }
    return TRUE;
}

static gboolean step(void *state, const PendingInput *input)
{
    LabHandler *lab = state;
    lab->input = *input;
    if (lab->received->len == 0)
        lab->first_read = input->length;
    if (input->length > lab->n_seen) {
        g_string_append_len(g_string_truncate(lab->received, 0), input->bytes,
                            (gssize)input->length);
        lab->received_at_ms = now_ms(lab);
        lab->sent_last = FALSE;
        lab_on_input(lab);
    }
    lab->n_seen = input->length;
    if (lab->phase != PHASE_AWAITING_NAME && !is_blank(input))
        lab->record.has_sent_more_than_name = TRUE;

    if (lab->join_at_ms) {
        if (!is_due(lab, lab->join_at_ms))
            return FALSE;
        lab_join_now(lab);
        return TRUE;
    }
    /* This also keeps back the move that ends a match, until the result is on disk. */
    if (lab->peer && peer_is_held(lab->peer))
        return FALSE;
    if (lab->peer && lab->is_first_match_due) {
        lab_ask_first_match(lab);
        return TRUE;
    }
    return lab->learner && lab->script.stage > STAGE_REPLY ? auto_dialect_step(lab)
                                                           : explicit_dialect_step(lab);
}

static void say_goodbye(void *state, const char *why)
{
    LabHandler *lab = state;
    if (lab->script.dialect->can_refuse)
        session_send_error(lab->session, REFUSAL_UNAVAILABLE, why);
}

static void destroy(void *state)
{
    LabHandler *lab = state;
    const char *why = NULL;
    Ending ending = session_ending(lab->session, &why);
    /* A guess at why the client was slow says more than a timeout does, but a stop is our doing. */
    if (ending != ENDING_NONE)
        lab_end_series(lab, ending, lab->record.problem && ending != ENDING_ABORTED ? NULL : why);
    lab_leave(lab);
    lab_finish_series(lab);
    timer_stop(&lab->wake_timer);
    lab_end_wait(lab);
    g_free(lab->wait.unended_line);
    g_free(lab->refused_line);
    g_free(lab->learner);
    script_clear(&lab->script);
    g_string_free(lab->received, TRUE);
    g_string_free(lab->sent, TRUE);
    g_free(lab->end_reason);
    g_free(lab);
}

const ProtocolHandler lab_handler = {
    .create = create,
    .step = step,
    .say_goodbye = say_goodbye,
    .destroy = destroy,
};
