/* A socket on a reactor, with bounded output that is written once a turn. */
#pragma once

#include "net/reactor.h"
#include "net/transport.h"

typedef struct Connection Connection;

typedef enum {
    CONNECTION_CLOSED,     /* As its owner asked. */
    CONNECTION_BROKEN,     /* Reset, or some other failure of the socket. */
    CONNECTION_OVERFLOWED, /* The peer left LIMIT_OUTPUT_BYTES unread. */
} ConnectionEnd;

/* Called only by the reactor, never from inside a connection_ function. */
typedef struct {
    void (*received)(void *data, const char *bytes, size_t length);
    /* The peer will send no more, but may still read. */
    void (*input_ended)(void *data);
    /* The last call: the connection is gone. */
    void (*ended)(void *data, ConnectionEnd how);
    /* Optional: all output has been handed to the kernel. */
    void (*drained)(void *data);
} ConnectionHandler;

/* Takes the socket and makes it non-blocking, with TCP_NODELAY. On failure, closes it and returns
 * NULL with errno set. */
Connection *connection_new(Reactor *reactor, int fd, const ConnectionHandler *handler, void *data);

/* Replaces the transport, before any bytes have passed; NULL is the plain one. Takes the state. */
void connection_set_transport(Connection *connection, const Transport *transport, void *state);

void connection_send(Connection *connection, const char *bytes, size_t length);
size_t connection_unsent_bytes(const Connection *connection);
void connection_set_paused(Connection *connection, gboolean paused);

/* Flushes and closes, within LIMIT_LINGER_MS. Only ended() follows. */
void connection_close(Connection *connection);

/* Closes at once, after one try at flushing. No call follows, not even ended(). */
void connection_free(Connection *connection);

/* Frees the connection but returns its socket open, so that another reactor, on any thread, can
 * take it over. Unsent output and the transport are discarded, so call it from drained(). */
int connection_release_socket(Connection *connection);
