/* The lab level's side of a session: its input and its output. */
#include "proto/lab/lab.h"

static gint64 now_ms(const Lab *lab)
{
    return timers_now_ms(hub_timers(session_hub(lab->session)));
}

static gboolean has_come(Lab *lab, gint64 due_ms)
{
    if (due_ms > now_ms(lab))
        timer_start(&lab->wake_timer, due_ms - now_ms(lab));
    return due_ms <= now_ms(lab);
}

gboolean lab_is_quiet(Lab *lab, gint64 quiet_ms)
{
    return lab->input.has_ended || has_come(lab, lab->received_at_ms + quiet_ms);
}

/* These programs take one recv() for one message. Only input that arrives after a message shows
 * that it has been read. */
gboolean lab_may_send(Lab *lab)
{
    return !lab->spoke_last || has_come(lab, lab->sent_at_ms + dialect_gap_ms(lab->script.dialect));
}

void lab_send(Lab *lab, const char *bytes, size_t length)
{
    session_send(lab->session, bytes, length);
    g_string_append_len(g_string_truncate(lab->sent, 0), bytes, (gssize)length);
    lab->sent_at_ms = now_ms(lab);
    lab->spoke_last = TRUE;
}

void lab_consume(Lab *lab, size_t length)
{
    session_consume(lab->session, length);
    lab->n_seen -= length;
    lab->first_read = 0;
}

static void wake(void *data)
{
    session_wake(((Lab *)data)->session);
}

static void *create(Session *session)
{
    Lab *lab = g_new0(Lab, 1);
    Hub *hub = session_hub(session);
    const SessionSettings *settings = session_settings(session);
    lab->session = session;
    lab->received = g_string_new(NULL);
    lab->sent = g_string_new(NULL);
    script_init(&lab->script, settings->dialect, SIDE_HOST, HOUSE_NAME);
    timer_init(&lab->wake_timer, hub_timers(hub), wake, lab);
    /* A person cannot guess, and gets the cells that `auto` finds likeliest. */
    if (dialect_is_auto(settings->dialect) && !hub_settings(hub)->house_is_person)
        lab->learner = auto_new(settings->seed);
    return lab;
}

static gboolean step(void *state, const PendingInput *input)
{
    Lab *lab = state;
    lab->input = *input;
    if (lab->received->len == 0)
        lab->first_read = input->length;
    if (input->length > lab->n_seen) {
        g_string_append_len(g_string_truncate(lab->received, 0), input->bytes,
                            (gssize)input->length);
        lab->received_at_ms = now_ms(lab);
        lab->spoke_last = FALSE;
    }
    lab->n_seen = input->length;

    /* This also keeps back the move that ends a match, until the result is on disk. */
    if (lab->peer && peer_is_held(lab->peer))
        return FALSE;
    return lab->learner && lab->script.stage > STAGE_REPLY ? auto_step(lab) : stated_step(lab);
}

static void say_goodbye(void *state, const char *why)
{
    Lab *lab = state;
    if (dialect_can_refuse(lab->script.dialect))
        session_send_error(lab->session, REFUSAL_UNAVAILABLE, why);
}

static void destroy(void *state)
{
    Lab *lab = state;
    lab_leave(lab);
    timer_stop(&lab->wake_timer);
    g_clear_pointer(&lab->learner, auto_free);
    script_clear(&lab->script);
    g_string_free(lab->received, TRUE);
    g_string_free(lab->sent, TRUE);
    g_free(lab->farewell);
    g_free(lab);
}

const ProtocolHandler lab_handler = {
    .create = create,
    .step = step,
    .say_goodbye = say_goodbye,
    .destroy = destroy,
};
