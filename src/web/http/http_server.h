/* The HTTP port's sockets. Each serves one request, within bounds of size, time and number. */
#pragma once

#include "web/http/exchange.h"

typedef struct Door Door;

/* Takes the listening socket, even when it fails. */
Door *door_open(Reactor *reactor, int fd, guint max_connections, Http *http, GError **error);
void door_close(Door *door);

guint door_connections(const Door *door);
