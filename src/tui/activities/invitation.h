/* What a host tells a friend, so that they can join. */
#pragma once

#include "base/address.h"
#include "proto/lab/dialect.h"

/* Both addresses are as bound; the second is NULL without HTTP. */
char *invitation_text(const Address *game, const Address *http, const Dialect *dialect);
