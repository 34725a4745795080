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
    /* Closing with input unread resets the connection, which can destroy our last words at the
     * peer. So we end our side and discard what still arrives. */
    PHASE_LINGERING,
    PHASE_OVERFLOWED,
} Phase;

struct Connection {
    ReactorWatch watch;
    const ConnectionHandler *handler;
    void *data;
    GString *output; /* NULL while there is none, as for most connections most of the time. */
    Timer linger;
    Phase phase;
    gboolean is_paused;
    gboolean has_input_ended;
};

static void drop_output(Connection *connection)
{
    if (connection->output)
        g_string_free(g_steal_pointer(&connection->output), TRUE);
}

static void release(Connection *connection)
{
    timer_stop(&connection->linger);
    drop_output(connection);
    reactor_retire(&connection->watch);
}

static void end(Connection *connection, ConnectionEnd how)
{
    release(connection);
    connection->handler->ended(connection->data, how);
}

static void on_linger_over(void *connection)
{
    end(connection, CONNECTION_CLOSED);
}

static void break_off(Connection *connection)
{
    end(connection, connection->phase == PHASE_OPEN ? CONNECTION_BROKEN : CONNECTION_CLOSED);
}

static void update_interest(Connection *connection, gboolean wants_to_write)
{
    gboolean wants_to_read = !connection->has_input_ended && !connection->is_paused;
    reactor_modify(&connection->watch,
                   (wants_to_read ? EPOLLIN : 0) | (wants_to_write ? EPOLLOUT : 0));
}

static gboolean write_output(Connection *connection)
{
    GString *output = connection->output;
    if (!output)
        return TRUE;
    ssize_t written = send(connection->watch.fd, output->str, output->len, MSG_NOSIGNAL);
    if (written < 0)
        return errno == EAGAIN || errno == EINTR;
    if ((size_t)written == output->len)
        drop_output(connection);
    else
        g_string_erase(output, 0, written);
    return TRUE;
}

static void flush(ReactorWatch *watch)
{
    Connection *connection = (Connection *)watch;
    if (connection->phase == PHASE_OVERFLOWED) {
        end(connection, CONNECTION_OVERFLOWED);
        return;
    }
    gboolean had_output = connection->output != NULL;
    if (!write_output(connection)) {
        break_off(connection);
        return;
    }
    update_interest(connection, connection->output != NULL);
    if (connection->output)
        return;

    if (connection->phase == PHASE_OPEN) {
        if (had_output && connection->handler->drained)
            connection->handler->drained(connection->data);
    } else if (connection->has_input_ended) {
        end(connection, CONNECTION_CLOSED);
    } else if (connection->phase == PHASE_FLUSHING) {
        shutdown(watch->fd, SHUT_WR);
        connection->phase = PHASE_LINGERING;
    }
}

static void read_input(Connection *connection)
{
    char bytes[LIMIT_READ_BYTES];
    ssize_t length = recv(connection->watch.fd, bytes, sizeof bytes, 0);
    if (length < 0) {
        if (errno != EAGAIN && errno != EINTR)
            break_off(connection);
    } else if (length == 0) {
        connection->has_input_ended = TRUE;
        reactor_queue_flush(&connection->watch);
        if (connection->phase == PHASE_OPEN)
            connection->handler->input_ended(connection->data);
    } else if (connection->phase == PHASE_OPEN) {
        connection->handler->received(connection->data, bytes, (size_t)length);
    }
}

static void ready(ReactorWatch *watch, guint32 events)
{
    Connection *connection = (Connection *)watch;
    if (events & EPOLLOUT)
        reactor_queue_flush(watch);
    if (events & EPOLLIN)
        read_input(connection);
    else if (events & (EPOLLERR | EPOLLHUP))
        break_off(connection);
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
    timer_init(&connection->linger, reactor_timers(reactor), on_linger_over, connection);
    return connection;
}

void connection_send(Connection *connection, const char *bytes, size_t length)
{
    if (connection->phase != PHASE_OPEN)
        return;
    /* Only what the kernel will not take counts as unread. */
    if (connection_unsent_bytes(connection) + length > LIMIT_OUTPUT_BYTES)
        write_output(connection);
    /* Only mark it: the broadcast that got us here may still be walking its list. */
    if (connection_unsent_bytes(connection) + length > LIMIT_OUTPUT_BYTES)
        connection->phase = PHASE_OVERFLOWED;
    else if (connection->output)
        g_string_append_len(connection->output, bytes, (gssize)length);
    else if (length > 0)
        connection->output = g_string_new_len(bytes, (gssize)length);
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
    release(connection);
}
