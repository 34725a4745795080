/* A client's side of either protocol level, with no I/O: bytes and requests in, bytes and events
 * out. client.c drives it over a socket; tests and fuzzers drive it by hand. After any call, and at
 * protocol_due_ms(), take events until there are none. */
#pragma once

#include "base/timers.h"
#include "client/event.h"
#include "client/options.h"

typedef struct ClientProtocol ClientProtocol;

/* How the protocol reaches its host. Only connect() may call back into the protocol. */
typedef struct {
    /* The outcome is reported with protocol_connected() or protocol_disconnected(). */
    void (*connect)(void *data);
    /* Drops the connection or cancels the attempt, and reports nothing. */
    void (*disconnect)(void *data);
    /* One message, which should be one write. */
    void (*send)(void *data, const char *bytes, size_t length);
    void (*trace)(void *data, const char *line); /* Only when tracing. */
} ClientTransport;

typedef enum {
    REQUEST_NONE,
    REQUEST_PLAY, /* seek */
    REQUEST_AGAIN,
    REQUEST_ACCEPT,  /* name */
    REQUEST_DECLINE, /* name */
    REQUEST_CANCEL,
    REQUEST_RESIGN,
    REQUEST_WATCH, /* match_id */
    REQUEST_UNWATCH,
    REQUEST_WHO,
    REQUEST_QUIT,
} ClientRequestKind;

typedef struct {
    ClientRequestKind kind;
    Seek seek;
    char name[NAME_SIZE];
    guint64 match_id;
} ClientRequest;

/* What the client knows about its match and its series. */
typedef struct {
    char name[NAME_SIZE];
    gboolean has_match;
    Match match;
    Seat seat;
    gboolean is_to_move;
    guint round; /* Of the match, in a tournament; else 0. */
    SeriesStats series;
} PlayState;

/* Reads `clock` but starts no timer. Connects only once unless `may_reconnect` is set. */
ClientProtocol *protocol_new(const ClientOptions *options, gboolean may_reconnect,
                             const Timers *clock, const ClientTransport *transport, void *data);
void protocol_free(ClientProtocol *protocol);

void protocol_connected(ClientProtocol *protocol);
/* Connecting failed, or the connection ended. */
void protocol_disconnected(ClientProtocol *protocol, const char *why);
/* Repeats CLIENT_RECONNECTING, with the reason that an attempt failed. */
void protocol_explain_reconnecting(ClientProtocol *protocol, const char *why);
/* What arrived in one read. */
void protocol_feed(ClientProtocol *protocol, const char *bytes, size_t length);

void protocol_request(ClientProtocol *protocol, const ClientRequest *request);
/* Returns why the move cannot be made, or NULL. */
const char *protocol_move(ClientProtocol *protocol, Move move);

/* NULL when no event is waiting. The event stays valid until the next call. */
const ClientEvent *protocol_next_event(ClientProtocol *protocol);
/* The time of the next timeout, or TIME_NEVER. */
gint64 protocol_due_ms(const ClientProtocol *protocol);

ClientState protocol_state(const ClientProtocol *protocol);
const PlayState *protocol_play_state(const ClientProtocol *protocol);
