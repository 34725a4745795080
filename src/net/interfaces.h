/* The addresses at which other machines can reach a listening socket. */
#pragma once

#include "base/address.h"

/* An array of Address that is never empty. For a socket bound to every interface it holds this
 * machine's IPv4 addresses, which lab programs need; or else its IPv6 ones; or else loopback. */
GArray *reachable_addresses(const Address *bound);
Address first_reachable_address(const Address *bound);

gboolean address_is_loopback(const Address *address);
