/* Our end of a pipe to a child process, on a reactor. */
#pragma once

#include "net/reactor.h"

typedef struct {
    ReactorWatch watch;
    void *owner;
} WatchedPipe;

/* Takes the watch's descriptor, and makes it non-blocking. NULL on failure. */
WatchedPipe *watched_pipe_new(ReactorWatch watch, guint32 events, void *owner);
void watched_pipe_free(WatchedPipe *watched);

/* Returns 0 if there is nothing to read just now. At the pipe's end it also frees it, and leaves
 * NULL, which may be read from again. */
size_t watched_pipe_read(WatchedPipe **watched, void *bytes, size_t size);
