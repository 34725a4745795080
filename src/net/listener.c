#include "net/listener.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/log.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/epoll.h>
#include <unistd.h>

struct Listener {
    ReactorWatch watch;
    ListenerFunc accepted;
    void *data;
    Timer backoff;
    gboolean has_warned;
};

static void on_backoff_over(void *listener)
{
    reactor_modify(listener, EPOLLIN);
}

/* The waiting connection keeps the socket readable, so trying again at once would spin. */
static void back_off(Listener *listener, int cause)
{
    if (!listener->has_warned)
        log_event(LOG_KIND_WARNING, "accept-failed",
                  "cannot accept connections for now: %s; they wait until some close",
                  g_strerror(cause));
    listener->has_warned = TRUE;
    reactor_modify(&listener->watch, 0);
    timer_start(&listener->backoff, LIMIT_ACCEPT_BACKOFF_MS);
}

static void ready(ReactorWatch *watch, guint32 events)
{
    Listener *listener = (Listener *)watch;
    /* A callback may free the listener, which closes its descriptor. */
    for (int i = 0; i < LIMIT_ACCEPTS_PER_TURN && watch->fd >= 0; i++) {
        struct sockaddr_storage from = {0};
        socklen_t size = sizeof from;
        int fd = accept4(watch->fd, (struct sockaddr *)&from, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0) {
            listener->has_warned = FALSE;
            listener->accepted(listener->data, fd, &from);
        } else if (errno != EINTR && errno != ECONNABORTED) {
            if (errno != EAGAIN)
                back_off(listener, errno);
            return;
        }
    }
}

Listener *listener_new(Reactor *reactor, int fd, ListenerFunc accepted, void *data, GError **error)
{
    g_unix_set_fd_nonblocking(fd, TRUE, NULL); /* Those from systemd arrive blocking. */
    g_autofree Listener *listener = g_new0(Listener, 1);
    /* Last, so that connections which have closed no longer count against any limit. */
    listener->watch =
        (ReactorWatch){.reactor = reactor, .fd = fd, .is_served_last = TRUE, .ready = ready};
    if (!reactor_add(&listener->watch, EPOLLIN)) {
        fail(error, "cannot watch a listening socket: %s", g_strerror(errno));
        close(fd);
        return NULL;
    }
    listener->accepted = accepted;
    listener->data = data;
    timer_init(&listener->backoff, reactor_timers(reactor), on_backoff_over, listener);
    return g_steal_pointer(&listener);
}

void listener_free(Listener *listener)
{
    timer_stop(&listener->backoff);
    reactor_retire(&listener->watch);
}
