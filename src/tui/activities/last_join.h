/* The host and the name of the last time, to prefill the form with. It is only a convenience, so
 * a file that cannot be read or written is passed over. */
#pragma once

#include "base/address.h"
#include "base/name.h"

/* Changes each of the two that is not NULL, if there is something to recall. */
void last_join_recall(Address *address, char *name);
void last_join_remember(const Address *address, const char *name);
