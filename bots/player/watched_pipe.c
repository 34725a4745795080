#include "bots/player/watched_pipe.h"

#include <errno.h>
#include <glib-unix.h>
#include <unistd.h>

WatchedPipe *watched_pipe_new(ReactorWatch watch, guint32 events, void *owner)
{
    WatchedPipe *watched = g_new(WatchedPipe, 1);
    *watched = (WatchedPipe){watch, owner};
    if (watch.fd >= 0 && g_unix_set_fd_nonblocking(watch.fd, TRUE, NULL) &&
        reactor_add(&watched->watch, events))
        return watched;
    if (watch.fd >= 0)
        close(watch.fd);
    g_free(watched);
    return NULL;
}

void watched_pipe_free(WatchedPipe *watched)
{
    reactor_retire(&watched->watch);
}

size_t watched_pipe_read(WatchedPipe **watched, void *bytes, size_t size)
{
    ssize_t length = *watched ? read((*watched)->watch.fd, bytes, size) : 0;
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
        g_clear_pointer(watched, watched_pipe_free);
    return (size_t)MAX(length, 0);
}
