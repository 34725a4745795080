/* Compares the totals in the daemon's HTTP API with those that the soak counted. */
#pragma once

#include "tools/soak/pair.h"

/* Of all its matches, from the first seat's side. */
gboolean totals_fetch(const Address *http, Tally *tally, GError **error);

/* Notes a mismatch for each difference: overall since `before`, and for each bot of each pair. */
void totals_compare(Soak *soak, const Tally *before, const GPtrArray *pairs);
