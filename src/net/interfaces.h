/* Where other machines reach a listening socket, to tell them how to join. */
#pragma once

#include "base/address.h"

/* Of Address, and never empty. For every interface: this machine's IPv4 addresses, since lab
 * programs know nothing else; failing those its IPv6 ones, and then loopback. */
GArray *reachable_addresses(const Address *bound);
Address first_reachable_address(const Address *bound);

gboolean address_is_loopback(const Address *address);
