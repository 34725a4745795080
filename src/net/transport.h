/* What carries a connection's bytes over its socket. By default they pass as they are;
 * a transport may encrypt or frame them. */
#pragma once

#include <errno.h>
#include <glib.h>
#include <sys/types.h>

/* Each function gets the state that was given with the transport. None may block. Those that return
 * a number fail as their system calls do: with -1 and errno, which is EAGAIN to be called again. */
typedef struct {
    /* Returns 0 at the end of the input. */
    ssize_t (*receive)(void *state, int fd, char *bytes, size_t size);
    /* Returns how many bytes it took. A length of 0 only sends on what the transport holds. */
    ssize_t (*send)(void *state, int fd, const char *bytes, size_t length);
    /* Tells the peer that no more will come. */
    int (*shutdown)(void *state, int fd);

    /* The rest is optional. */
    /* Whether receive() has more to give that has already left the socket, so epoll misses it. */
    gboolean (*holds_input)(void *state);
    /* Whether bytes wait in it for the socket, such as a handshake or half a frame. */
    gboolean (*holds_output)(void *state);
    void (*free)(void *state);
} Transport;

static inline ssize_t transport_fail(int cause)
{
    errno = cause;
    return -1;
}
