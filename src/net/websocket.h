/* WebSocket as a connection's transport, through wslay. Each text message is one line. */
#pragma once

#include "net/connection.h"

/* For the server's side of a new connection, whose HTTP handshake is over. */
void websocket_attach(Connection *connection);
/* Likewise for the client's side. Each write must hold whole lines. */
void websocket_attach_client(Connection *connection);

/* The same without a connection: the state for websocket_transport's functions. */
void *websocket_new(void);
extern const Transport websocket_transport;
