/* Accepts connections on a reactor, and backs off instead of spinning when descriptors run out. */
#pragma once

#include "net/reactor.h"

#include <sys/socket.h>

typedef struct Listener Listener;

/* Takes the new socket, which is non-blocking. */
typedef void (*ListenerFunc)(void *data, int fd, const struct sockaddr_storage *from);

/* Takes the listening socket, even when it fails. */
Listener *listener_new(Reactor *reactor, int fd, ListenerFunc accepted, void *data, GError **error);
void listener_free(Listener *listener);
