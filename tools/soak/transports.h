/* The three ways in which a bot can reach the server. */
#pragma once

#include "net/connection.h"
#include "tools/soak/soak.h"

/* Blocks until any handshake is over. TLS and WebSocket need the server that --kills starts. */
Connection *transport_connect(Soak *soak, SoakTransport transport, const ConnectionHandler *handler,
                              void *data, GError **error);

/* Writes a key, and a certificate for 127.0.0.1 that vouches for itself, into one PEM file. */
gboolean transport_write_certificate(const char *path, GError **error);
