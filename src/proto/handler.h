/* The interface between a session and the code of one protocol level. Private to proto. */
#pragma once

#include "proto/lab/notices.h"
#include "proto/session.h"

typedef struct {
    const char *bytes; /* Not terminated. */
    size_t length;     /* May be 0. */
    gboolean has_ended;
} PendingInput;

typedef struct {
    void *(*create)(Session *session);
    /* Acts on at most one message, and returns whether it did anything: it is called again until
     * it returns FALSE. Runs after each feed, at the end of input and after session_wake(), never
     * inside an event of the hub. Once input has ended and nothing is left to wait for, it must
     * call session_close(). */
    gboolean (*step)(void *state, const PendingInput *input);
    /* The session is about to close, for a reason of ours: tell the client, if the level can. */
    void (*say_goodbye)(void *state, const char *why);
    /* Must give up its peer. */
    void (*destroy)(void *state);
} ProtocolHandler;

extern const ProtocolHandler full_handler;
extern const ProtocolHandler lab_handler;

/* Logs that a connection has sent nothing yet, as a lab client that awaits a greeting does. */
void lab_note_nameless(Session *session);

gint64 session_now_ms(const Session *session);
gint64 session_opened_at_ms(const Session *session);
Hub *session_hub(const Session *session);
const SessionSettings *session_settings(const Session *session);

/* Takes one whole message off the front of the input, and traces it. The input's bytes stay valid
 * until step() returns. */
void session_consume(Session *session, size_t length);

/* Sends and traces one message. Safe inside an event of the hub, as are the calls below. */
void session_send(Session *session, const char *bytes, size_t length);

/* Has step() run again soon. */
void session_wake(Session *session);
/* From step(): has it run again after the delay, unless it is woken before. */
void session_wake_after(Session *session, gint64 delay_ms);

/* No more steps follow. destroy() is called soon after, but never during this call. */
void session_close(Session *session);

/* peer_join(), for a client that the driver admits. */
Peer *session_join(Session *session, PeerIdentity *identity, PeerListener listener, void *data,
                   GError **error);
/* Whether the client has to wait, because it connects in a loop. */
gboolean session_is_slowed(const Session *session);

/* The peer whose state decides whether silence closes the connection; NULL once it is lost. */
void session_set_peer(Session *session, const Peer *peer);

/* Sends an `error` line, and counts it. `banned` and `server-full` also close the session. */
void session_send_error(Session *session, Refusal refusal, const char *text);

/* A sentence for the log, under a constant event name. */
void session_note(Session *session, const char *event, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether the server's log has room for one more such remark. */
gboolean session_may_notice(Session *session, Notice notice);

void session_report_series(Session *session, const LabSeries *series);

/* Why the session closed itself, or ENDING_NONE if it did not. */
Ending session_ending(const Session *session, const char **why);
