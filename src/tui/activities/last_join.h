/* Remembers the last host and name, to prefill the form. It is only a convenience, so errors in
 * reading or writing the file are ignored. */
#pragma once

#include "base/address.h"
#include "base/name.h"

/* Changes each of the two that is not NULL, if there is something to recall. */
void last_join_recall(Address *address, char *name);
void last_join_remember(const Address *address, const char *name);
