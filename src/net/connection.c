#include "net/connection.h"

#include "base/limits.h"

#include <errno.h>
#include <glib-unix.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef enum {
    PHASE_OPEN,
    PHASE_FLUSHING,
    /* Closing with input unread resets the connection, and the peer may then lose our last
     * bytes. So we end our side and discard what still arrives. */
    PHASE_LINGERING,
    PHASE_OVERFLOWED,
} Phase;

struct Connection {
    ReactorWatch watch;
    const ConnectionHandler *handler;
    void *data;
    const Transport *transport;
    void *transport_state;
    GString *output; /* NULL while there is none, as for most connections most of the time. */
    Timer linger;
    Phase phase;
    gboolean is_paused;
    gboolean has_input_ended;
};

static ssize_t plain_receive(void *state, int fd, char *bytes, size_t size)
{
    return recv(fd, bytes, size, 0);
}

static ssize_t plain_send(void *state, int fd, const char *bytes, size_t length)
{
    return send(fd, bytes, length, MSG_NOSIGNAL);
}

static int plain_shutdown(void *state, int fd)
{
    return shutdown(fd, SHUT_WR);
}

static const Transport plain_transport = {
    .receive = plain_receive, .send = plain_send, .shutdown = plain_shutdown};

static void drop_output(Connection *connection)
{
    if (connection->output)
        reactor_return_buffer(connection->watch.reactor, g_steal_pointer(&connection->output));
}

int connection_release_socket(Connection *connection)
{
    timer_stop(&connection->linger);
    drop_output(connection);
    if (connection->transport->free)
        connection->transport->free(connection->transport_state);
    return reactor_release(&connection->watch);
}

static void end(Connection *connection, ConnectionEnd how)
{
    close(connection_release_socket(connection));
    connection->handler->ended(connection->data, how);
}

/* After connection_close(), a failure or a timeout is only the end that the owner asked for. */
static void cut_off(void *data)
{
    Connection *connection = data;
    end(connection, connection->phase == PHASE_OPEN ? CONNECTION_BROKEN : CONNECTION_CLOSED);
}

static gboolean wants_input(const Connection *connection)
{
    return !connection->has_input_ended && !connection->is_paused;
}

static void update_interest(Connection *connection, gboolean wants_to_write)
{
    reactor_modify(&connection->watch,
                   (wants_input(connection) ? EPOLLIN : 0) | (wants_to_write ? EPOLLOUT : 0));
}

static gboolean transport_holds_input(const Connection *connection)
{
    const Transport *transport = connection->transport;
    return transport->holds_input && transport->holds_input(connection->transport_state);
}

static gboolean has_output(const Connection *connection)
{
    const Transport *transport = connection->transport;
    return connection->output ||
           (transport->holds_output && transport->holds_output(connection->transport_state));
}

static gboolean may_retry(void)
{
    return errno == EAGAIN || errno == EINTR;
}

/* Returns FALSE if the connection is broken. */
static gboolean write_output(Connection *connection)
{
    if (!has_output(connection))
        return TRUE;
    GString *output = connection->output;
    size_t length = connection_unsent_bytes(connection);
    ssize_t written = connection->transport->send(connection->transport_state, connection->watch.fd,
                                                  output ? output->str : "", length);
    if (written < 0)
        return may_retry();
    if ((size_t)written == length)
        drop_output(connection);
    else
        g_string_erase(output, 0, written);
    return TRUE;
}

static void read_input(Connection *connection)
{
    char bytes[LIMIT_READ_BYTES];
    ssize_t length = connection->transport->receive(connection->transport_state,
                                                    connection->watch.fd, bytes, sizeof bytes);
    if (length < 0 && !may_retry()) {
        cut_off(connection);
        return;
    }
    /* The transport may have read more than it returned, or may owe the peer an answer. */
    if (length == 0 || transport_holds_input(connection) || has_output(connection))
        reactor_queue_flush(&connection->watch);
    connection->has_input_ended |= length == 0;
    if (connection->phase != PHASE_OPEN)
        return;
    if (length == 0)
        connection->handler->input_ended(connection->data);
    else if (length > 0)
        connection->handler->received(connection->data, bytes, (size_t)length);
}

static void continue_closing(Connection *connection)
{
    if (connection->phase == PHASE_FLUSHING) {
        if (connection->transport->shutdown(connection->transport_state, connection->watch.fd) <
                0 &&
            may_retry()) {
            update_interest(connection, TRUE);
            return;
        }
        connection->phase = PHASE_LINGERING;
    }
    if (connection->has_input_ended)
        end(connection, CONNECTION_CLOSED);
}

static void flush(ReactorWatch *watch)
{
    Connection *connection = (Connection *)watch;
    if (connection->phase == PHASE_OVERFLOWED) {
        end(connection, CONNECTION_OVERFLOWED);
        return;
    }
    if (wants_input(connection) && transport_holds_input(connection)) {
        /* The handler may free the connection, so the writing is left to another call. */
        reactor_queue_flush(watch);
        read_input(connection);
        return;
    }
    gboolean had_output = has_output(connection);
    if (!write_output(connection)) {
        cut_off(connection);
        return;
    }
    update_interest(connection, has_output(connection));
    if (has_output(connection))
        return;
    if (connection->phase != PHASE_OPEN)
        continue_closing(connection);
    else if (had_output && connection->handler->drained)
        connection->handler->drained(connection->data);
}

static void ready(ReactorWatch *watch, guint32 events)
{
    Connection *connection = (Connection *)watch;
    if (events & EPOLLOUT)
        reactor_queue_flush(watch);
    if (events & EPOLLIN)
        read_input(connection);
    else if (events & (EPOLLERR | EPOLLHUP))
        cut_off(connection);
}

Connection *connection_new(Reactor *reactor, int fd, const ConnectionHandler *handler, void *data)
{
    int on = 1;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on); /* Fails harmlessly off TCP. */
    g_unix_set_fd_nonblocking(fd, TRUE, NULL);

    Connection *connection = g_new0(Connection, 1);
    connection->watch =
        (ReactorWatch){.reactor = reactor, .fd = fd, .ready = ready, .flush = flush};
    if (!reactor_add(&connection->watch, EPOLLIN)) {
        int cause = errno;
        close(fd);
        g_free(connection);
        errno = cause;
        return NULL;
    }
    connection->handler = handler;
    connection->data = data;
    connection->transport = &plain_transport;
    timer_init(&connection->linger, reactor_timers(reactor), cut_off, connection);
    return connection;
}

void connection_set_transport(Connection *connection, const Transport *transport, void *state)
{
    if (connection->transport->free)
        connection->transport->free(connection->transport_state);
    connection->transport = transport ?: &plain_transport;
    connection->transport_state = state;
    reactor_queue_flush(&connection->watch); /* It may have a handshake to begin. */
}

void connection_send(Connection *connection, const char *bytes, size_t length)
{
    if (connection->phase != PHASE_OPEN)
        return;
    /* Only what the kernel will not take counts as unread. */
    if (connection_unsent_bytes(connection) + length > LIMIT_OUTPUT_BYTES)
        write_output(connection);
    /* It is only marked here, since the caller may be walking a list that ended() would change. */
    if (connection_unsent_bytes(connection) + length > LIMIT_OUTPUT_BYTES)
        connection->phase = PHASE_OVERFLOWED;
    else if (connection->output)
        g_string_append_len(connection->output, bytes, (gssize)length);
    else if (length > 0)
        connection->output = g_string_append_len(reactor_take_buffer(connection->watch.reactor),
                                                 bytes, (gssize)length);
    reactor_queue_flush(&connection->watch);
}

size_t connection_unsent_bytes(const Connection *connection)
{
    return connection->output ? connection->output->len : 0;
}

void connection_set_paused(Connection *connection, gboolean paused)
{
    if (connection->phase != PHASE_OPEN)
        return;
    connection->is_paused = paused;
    update_interest(connection, (connection->watch.events & EPOLLOUT) != 0);
    if (!paused && transport_holds_input(connection))
        reactor_queue_flush(&connection->watch);
}

void connection_close(Connection *connection)
{
    if (connection->phase != PHASE_OPEN)
        return;
    connection->phase = PHASE_FLUSHING;
    connection->is_paused = FALSE;
    timer_start(&connection->linger, LIMIT_LINGER_MS);
    reactor_queue_flush(&connection->watch);
}

void connection_free(Connection *connection)
{
    write_output(connection);
    close(connection_release_socket(connection));
}
