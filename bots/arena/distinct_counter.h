/* Counts different things in fixed memory: exactly until its table fills, and from then on by
 * keeping an ever smaller random sample of them. */
#pragma once

#include <glib.h>

typedef struct DistinctCounter DistinctCounter;

DistinctCounter *distinct_new(guint n_slots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DistinctCounter, g_free)

/* Takes a well-mixed hash, and returns what to add to the count. While the count is exact, that is
 * 1 for a new hash and 0 for a known one. */
guint64 distinct_add(DistinctCounter *distinct, guint64 hash);

gboolean distinct_is_exact(const DistinctCounter *distinct);
