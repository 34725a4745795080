/* Opening TCP sockets, with errors that say what to do. Opening returns -1 on failure. */
#pragma once

#include "base/address.h"

#include <sys/socket.h>

/* `flag` is the option that chooses another address, for the error message. */
int socket_listen(const Address *address, const char *flag, GError **error);

/* Blocks for at most LIMIT_CONNECT_MS, beyond the name lookup. The socket is blocking, with
 * TCP_NODELAY. */
int socket_connect(const Address *address, GError **error);

/* Where a socket is bound. The host is empty for every interface. */
Address socket_local_address(int fd);

/* In numbers; an IPv4 peer of an IPv6 socket reads as IPv4. */
Address socket_address_of(const struct sockaddr_storage *from);

/* What a peer counts against in a limit per address: its IPv4 address, or its IPv6 /64, since one
 * machine may own all of that. NULL for this machine's loopback. */
char *socket_origin_of(const struct sockaddr_storage *from);

/* Lifts the soft limit on descriptors to the hard one, and returns it. */
guint socket_raise_descriptor_limit(void);
