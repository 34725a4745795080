#include "proto/handler.h"

#include "proto/detect.h"
#include "proto/lab/dialect.h"
#include "proto/line.h"
#include "proto/line_writer.h"

#include <string.h>

struct Session {
    Hub *hub;
    SessionSettings settings;
    const SessionDriver *driver;
    void *data;
    const ProtocolHandler *handler; /* NULL until the level is known. */
    void *handler_state;
    const Peer *peer;

    GString *input; /* NULL while there is none, which is nearly always. */
    size_t consumed;
    gboolean has_input_ended;
    gboolean is_paused;
    gboolean is_closing;
    Ending ending; /* Only if it closed itself. */

    Timer work; /* Ends the wait for a prefix; later, runs the handler. */
    Timer silence;
    gint64 opened_at_ms;
    gint64 active_at_ms;
    gint64 slowed_until_ms; /* Or 0. */
};

gint64 session_now_ms(const Session *session)
{
    return timers_now_ms(hub_timers(session->hub));
}

gint64 session_opened_at_ms(const Session *session)
{
    return session->opened_at_ms;
}

static PendingInput pending_input(const Session *session)
{
    if (!session->input)
        return (PendingInput){.bytes = "", .has_ended = session->has_input_ended};
    return (PendingInput){.bytes = session->input->str + session->consumed,
                          .length = session->input->len - session->consumed,
                          .has_ended = session->has_input_ended};
}

static void drop_input(Session *session)
{
    if (session->input)
        g_string_free(g_steal_pointer(&session->input), TRUE);
}

static void choose_level(Session *session, const ProtocolHandler *handler)
{
    timer_stop(&session->work);
    session->handler = handler;
    session->handler_state = handler->create(session);
}

static void turn_away_web_client(Session *session)
{
    static const char reply[] = "HTTP/1.1 400 Bad Request\r\n"
                                "Content-Type: text/plain\r\n"
                                "Connection: close\r\n\r\n"
                                "This port is for players, not HTTP. The server prints its HTTP "
                                "address when it starts.\n";
    PendingInput input = pending_input(session);
    gboolean is_tls = !g_ascii_isalpha(input.bytes[0]);
    session_consume(session, input.length);
    session_send(session, reply, sizeof reply - 1);
    session_note(session, "wrong-port", "turned away %s",
                 is_tls ? "a client that asked for TLS, since there is no certificate (--tls-cert)"
                        : "an HTTP request on the players' port");
    session_close(session);
}

static void detect_level(Session *session, gboolean may_wait)
{
    PendingInput input = pending_input(session);
    DetectedProtocol protocol = detect_protocol(input.bytes, input.length);
    if (input.length == 0) {
        /* It may be a lab client that gave up waiting for a greeting. */
        if (session->has_input_ended)
            choose_level(session, &lab_handler);
    } else if (protocol == DETECTED_FULL) {
        choose_level(session, &full_handler);
    } else if (protocol == DETECTED_WEB) {
        turn_away_web_client(session);
    } else if (protocol == DETECTED_LAB || !may_wait || session->has_input_ended) {
        choose_level(session, &lab_handler);
    } else {
        timer_start(&session->work, LIMIT_PREFIX_WAIT_MS);
    }
}

/* Bare lab messages have no line end, so a long run of them is too long only once the handler can
 * make nothing of it. */
static gboolean is_next_message_too_long(const Session *session, gboolean is_handler_stuck)
{
    PendingInput input = pending_input(session);
    if (input.length <= LIMIT_LINE_BYTES || (session->peer && peer_is_held(session->peer)))
        return FALSE;
    const char *end = memchr(input.bytes, '\n', input.length);
    if (!end && session->handler == &lab_handler && session->peer && !is_handler_stuck)
        return FALSE;
    size_t length = end ? (size_t)(end - input.bytes) : input.length;
    return length > LIMIT_LINE_BYTES + (size_t)(length > 0 && input.bytes[length - 1] == '\r');
}

static gboolean close_if_too_long(Session *session, gboolean is_handler_stuck)
{
    if (session->is_closing || !is_next_message_too_long(session, is_handler_stuck))
        return FALSE;
    session_send_error(session, REFUSAL_LINE_TOO_LONG,
                       "a message may have " G_STRINGIFY(LIMIT_LINE_BYTES) " bytes at most");
    session_note(session, "line-too-long", "closed: a message of more than %d bytes",
                 LIMIT_LINE_BYTES);
    session->ending = ENDING_CUT_OFF;
    session_close(session);
    return TRUE;
}

gboolean session_is_slowed(const Session *session)
{
    return session->slowed_until_ms && session->slowed_until_ms > session_now_ms(session);
}

/* A loop that does not wait for answers would otherwise pile up connections. */
static void wait_or_close(Session *session)
{
    if (session->has_input_ended) {
        session->ending = ENDING_CLOSED;
        session_close(session);
    } else {
        timer_start(&session->work, session->slowed_until_ms - session_now_ms(session));
    }
}

/* Returns whether more may be waiting. */
static gboolean take_steps(Session *session)
{
    for (int i = 0; i < LIMIT_MESSAGES_PER_TURN; i++) {
        if (session->is_closing || close_if_too_long(session, FALSE))
            return FALSE;
        if (session_is_slowed(session)) {
            wait_or_close(session);
            return FALSE;
        }
        PendingInput input = pending_input(session);
        if (!session->handler->step(session->handler_state, &input)) {
            close_if_too_long(session, TRUE);
            return FALSE;
        }
    }
    return !session->is_closing;
}

static void tidy_input(Session *session)
{
    size_t length = pending_input(session).length;
    if (length > 0)
        g_string_erase(session->input, 0, (gssize)session->consumed);
    else
        drop_input(session);
    session->consumed = 0;
    gboolean is_full = length >= LIMIT_HELD_INPUT_BYTES;
    if (is_full != session->is_paused && !session->is_closing) {
        session->is_paused = is_full;
        session->driver->set_paused(session->data, is_full);
    }
}

static void run(Session *session, gboolean may_wait)
{
    if (!session->handler && !session->is_closing)
        detect_level(session, may_wait);
    /* The pause lets the loop serve everyone else, and so slows a flood. */
    if (session->handler && take_steps(session))
        timer_start(&session->work, 1);
    tidy_input(session);
}

static void destroy_handler(Session *session)
{
    session_set_peer(session, NULL);
    if (session->handler_state)
        session->handler->destroy(g_steal_pointer(&session->handler_state));
}

static void on_work_due(void *data)
{
    Session *session = data;
    if (session->is_closing)
        destroy_handler(session);
    else
        run(session, FALSE);
}

static void close_with_goodbye(Session *session, const char *why)
{
    if (session->handler_state && !session->is_closing)
        session->handler->say_goodbye(session->handler_state, why);
    session_close(session);
}

static void on_silence(void *data)
{
    Session *session = data;
    const Peer *peer = session->peer;
    if (peer && (peer_state(peer) == PEER_PLAYING || peer_state(peer) == PEER_WATCHING))
        session->active_at_ms = session_now_ms(session);
    /* Checked only now, to spare every message a change of the timer. */
    gint64 due_ms =
        peer ? session->active_at_ms + LIMIT_IDLE_MS : session->opened_at_ms + LIMIT_NAMELESS_MS;
    gint64 left_ms = due_ms - session_now_ms(session);
    if (left_ms > 0) {
        if (!session->handler && !session->input)
            lab_note_nameless(session);
        timer_start(&session->silence, left_ms);
        return;
    }
    g_autofree char *why =
        peer ? g_strdup_printf("idle for %d minutes", LIMIT_IDLE_MS / MINUTE_MS)
             : g_strdup_printf("no name within %d minutes", LIMIT_NAMELESS_MS / MINUTE_MS);
    session_note(session, "silent", "closed: %s%s", why,
                 session->handler ? ""
                                  : "; if it is a lab program that waits for a greeting, it must "
                                    "send its name first");
    session->ending = ENDING_TIMEOUT;
    close_with_goodbye(session, why);
}

Session *session_new(Hub *hub, const SessionSettings *settings, const SessionDriver *driver,
                     void *data)
{
    Session *session = g_new0(Session, 1);
    session->hub = hub;
    session->settings = *settings;
    dialect_ref(settings->dialect);
    session->driver = driver;
    session->data = data;
    session->opened_at_ms = session_now_ms(session);
    timer_init(&session->work, hub_timers(hub), on_work_due, session);
    timer_init(&session->silence, hub_timers(hub), on_silence, session);

    if (settings->kind == SESSION_HOST_SEAT) {
        choose_level(session, &full_handler);
        return session;
    }
    timer_start(&session->silence, LIMIT_LAB_STALL_MS);
    if (settings->kind == SESSION_LAB_ONLY) {
        choose_level(session, &lab_handler);
        session_wake(session);
    } else if (settings->kind == SESSION_BROWSER) {
        choose_level(session, &full_handler);
    }
    return session;
}

void session_free(Session *session)
{
    session->is_closing = TRUE;
    destroy_handler(session);
    timer_stop(&session->work);
    timer_stop(&session->silence);
    dialect_unref(session->settings.dialect);
    drop_input(session);
    g_free(session);
}

void session_await_handshake(Session *session)
{
    timer_start(&session->silence, LIMIT_NAMELESS_MS);
}

void session_feed(Session *session, const char *bytes, size_t length)
{
    if (session->is_closing)
        return;
    session->input =
        g_string_append_len(session->input ?: g_string_new(NULL), bytes, (gssize)length);
    run(session, TRUE);
}

void session_end_input(Session *session)
{
    session->has_input_ended = TRUE;
    run(session, TRUE);
}

void session_dismiss(Session *session)
{
    if (!session->is_closing)
        session->ending = ENDING_ABORTED;
    close_with_goodbye(session, "the server is stopping");
}

Hub *session_hub(const Session *session)
{
    return session->hub;
}

const SessionSettings *session_settings(const Session *session)
{
    return &session->settings;
}

static void trace(Session *session, gboolean is_sent, const char *bytes, size_t length)
{
    if (!session->settings.trace)
        return;
    g_autofree char *text = line_for_trace(bytes, length);
    session->driver->trace(session->data, is_sent, text);
}

void session_consume(Session *session, size_t length)
{
    PendingInput input = pending_input(session);
    g_assert(length <= input.length);
    trace(session, FALSE, input.bytes, length);
    session->consumed += length;
    session->active_at_ms = session_now_ms(session);
}

void session_send(Session *session, const char *bytes, size_t length)
{
    if (session->is_closing)
        return;
    trace(session, TRUE, bytes, length);
    session->driver->send(session->data, bytes, length);
}

void session_wake_after(Session *session, gint64 delay_ms)
{
    if (!session->is_closing)
        timer_start(&session->work, delay_ms);
}

void session_wake(Session *session)
{
    session->active_at_ms = session_now_ms(session);
    session_wake_after(session, 0);
}

void session_close(Session *session)
{
    if (session->is_closing)
        return;
    session->is_closing = TRUE;
    timer_stop(&session->silence);
    timer_start(&session->work, 0);
    session->driver->close(session->data);
}

Peer *session_join(Session *session, PeerIdentity *identity, PeerListener listener, void *data,
                   GError **error)
{
    gint64 pause_ms = 0;
    if (session->driver->admit && name_is_well_formed(identity->name) &&
        !session->driver->admit(session->data, identity, &pause_ms, error))
        return NULL;
    if (pause_ms > 0)
        session->slowed_until_ms = session_now_ms(session) + pause_ms;
    return peer_join(session->hub, identity, listener, data, error);
}

void session_set_peer(Session *session, const Peer *peer)
{
    const Peer *old = session->peer;
    if (old && !peer && session->driver->leaving && (peer_match(old) || session->slowed_until_ms))
        session->driver->leaving(session->data, peer_has_finished_match(old));
    session->peer = peer;
}

void session_send_error(Session *session, Refusal refusal, const char *text)
{
    g_auto(LineWriter) line;
    line_begin(&line, "error");
    line_put(&line, "code", refusal_name(refusal));
    line_put(&line, "text", text);
    line_end(&line);
    session_send(session, line.bytes, line.length);
    session->driver->refused(session->data, refusal);
    if (refusal == REFUSAL_BANNED || refusal == REFUSAL_SERVER_FULL)
        session_close(session);
}

void session_turn_away(Session *session, Refusal refusal, const char *why)
{
    if (!session->is_closing)
        session_send_error(session, refusal, why);
    session_close(session);
}

void session_note(Session *session, const char *event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    session->driver->note(session->data, event, text);
}

gboolean session_may_notice(Session *session, Notice notice)
{
    LabNotices *notices = session->settings.notices;
    return !notices || notices_admit(notices, notice, session_now_ms(session));
}

void session_report_series(Session *session, const LabSeries *series)
{
    if (session->driver->series_changed)
        session->driver->series_changed(session->data, series);
}

Ending session_ending(const Session *session, const char **why)
{
    static const char *const reasons[] = {
        [ENDING_CLOSED] = ("the client connects over and over without finishing a match, so the "
                           "server slows it down; look for a loop around its connect()"),
        [ENDING_CUT_OFF] = "the client sent a message that was too long",
        [ENDING_TIMEOUT] = "the client was silent for too long",
        [ENDING_ABORTED] = "the server stopped; run the client again",
    };
    *why = reasons[session->ending];
    return session->ending;
}
