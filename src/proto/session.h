/* One connection's conversation with the hub: bytes in, bytes out, no I/O. It works out which
 * level the client speaks, and runs that level's handler. */
#pragma once

#include "core/peer.h"
#include "model/lab_series.h"
#include "proto/lab_codes.h"

typedef struct Session Session;
typedef struct Dialect Dialect;
typedef struct LabNotices LabNotices;

/* Where a session's output goes. None of these may call back into the session. */
typedef struct {
    void (*send)(void *data, const char *bytes, size_t length);
    /* Flush, close, and then call session_free(). */
    void (*close)(void *data);
    /* Stop or start feeding: enough input is waiting. */
    void (*set_paused)(void *data, gboolean paused);
    /* For the operator. Notes are sentences; a trace is one escaped message. */
    void (*note)(void *data, const char *event, const char *text);
    void (*trace)(void *data, gboolean is_sent, const char *text); /* Only when tracing. */
    void (*refused)(void *data, Refusal refusal);
    /* A lab client's series has changed or ended. It has no times yet. May be NULL. */
    void (*series_changed)(void *data, const LabSeries *series);
    /* Before a client joins: refuses it, or fills in its address, and may have its next message
     * wait. Both of these may be NULL. */
    gboolean (*admit)(void *data, PeerIdentity *identity, gint64 *pause_ms, GError **error);
    /* A client that was in a match, or that was made to wait, is leaving. */
    void (*leaving)(void *data, gboolean has_finished_match);
} SessionDriver;

typedef enum {
    SESSION_EITHER_LEVEL,
    SESSION_LAB_ONLY,
    SESSION_BROWSER,   /* The full level alone. */
    SESSION_HOST_SEAT, /* The full level, for the person who is player1. */
} SessionKind;

typedef struct {
    SessionKind kind;
    Dialect *dialect;              /* The session takes a reference. */
    const GameRules *default_game; /* For a `play` that names none. */
    const char *host_name;         /* For lab clients, or NULL. It must outlive the session. */
    LabNotices *notices;           /* Shared by a server's sessions; NULL for no limit. */
    LabCodes *lab_codes;           /* Likewise shared; NULL where nobody has one. */
    guint64 seed;
    gboolean trace;
} SessionSettings;

Session *session_new(Hub *hub, const SessionSettings *settings, const SessionDriver *driver,
                     void *data);

/* The connection is gone, whether or not the session asked for that. */
void session_free(Session *session);

/* The client has begun a TLS handshake, so its silence is not that of a lab client. */
void session_await_handshake(Session *session);

/* What arrived in one read. */
void session_feed(Session *session, const char *bytes, size_t length);
void session_end_input(Session *session);

/* The server is stopping: say goodbye and close. */
void session_dismiss(Session *session);

/* Sends an `error` line and closes. */
void session_turn_away(Session *session, Refusal refusal, const char *why);
