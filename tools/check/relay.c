#include "tools/check/relay.h"

#include <errno.h>
#include <glib-unix.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

/* One direction. It reads nothing while a write is unfinished. */
typedef struct {
    Relay *relay;
    LabSide side;
    int from, to;
    guint source;
    char bytes[LIMIT_CHECK_RECORDED_BYTES];
    size_t length, n_sent;
    gboolean has_closed;
    gboolean is_broken;
} Stream;

struct Relay {
    Stream streams[N_SIDES];
    RelayObserver observer;
    void *data;
};

static void watch(Stream *stream);

static void pass_on(Stream *stream)
{
    ssize_t sent = send(stream->to, stream->bytes + stream->n_sent, stream->length - stream->n_sent,
                        MSG_NOSIGNAL | MSG_DONTWAIT);
    stream->n_sent += MAX(sent, 0);
    stream->is_broken = sent < 0 && errno != EAGAIN && errno != EINTR;
}

static void take(Stream *stream)
{
    ssize_t length = recv(stream->from, stream->bytes, sizeof stream->bytes, MSG_DONTWAIT);
    if (length < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    stream->length = MAX(length, 0);
    stream->n_sent = 0;
    stream->has_closed = length <= 0;
    if (stream->has_closed)
        shutdown(stream->to, SHUT_WR);
    else
        pass_on(stream);
    stream->relay->observer(stream->side, stream->bytes, stream->length, stream->relay->data);
}

static gboolean on_ready(int fd G_GNUC_UNUSED, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    Stream *stream = data;
    (stream->n_sent < stream->length ? pass_on : take)(stream);
    watch(stream);
    return G_SOURCE_REMOVE;
}

static void watch(Stream *stream)
{
    if (stream->has_closed || stream->is_broken)
        stream->source = 0;
    else if (stream->n_sent < stream->length)
        stream->source = g_unix_fd_add(stream->to, G_IO_OUT, on_ready, stream);
    else
        stream->source = g_unix_fd_add(stream->from, G_IO_IN, on_ready, stream);
}

Relay *relay_new(int client_fd, int host_fd, RelayObserver observer, void *data)
{
    Relay *relay = g_new0(Relay, 1);
    relay->observer = observer;
    relay->data = data;
    const int fds[N_SIDES] = {[SIDE_CLIENT] = client_fd, [SIDE_HOST] = host_fd};
    for (LabSide side = 0; side < N_SIDES; side++) {
        setsockopt(fds[side], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        Stream *stream = &relay->streams[side];
        stream->relay = relay;
        stream->side = side;
        stream->from = fds[side];
        stream->to = fds[side_opposite(side)];
        watch(stream);
    }
    return relay;
}

void relay_free(Relay *relay)
{
    for (LabSide side = 0; side < N_SIDES; side++) {
        g_clear_handle_id(&relay->streams[side].source, g_source_remove);
        close(relay->streams[side].from);
    }
    g_free(relay);
}

gboolean relay_has_closed(const Relay *relay, LabSide side)
{
    return relay->streams[side].has_closed;
}

gboolean relay_is_done(const Relay *relay)
{
    return !relay->streams[SIDE_CLIENT].source && !relay->streams[SIDE_HOST].source;
}
