/* A largest set of pairs in a graph, by Edmonds' blossom algorithm. */
#pragma once

#include <glib.h>

#define UNMATCHED G_MAXUINT

typedef gboolean (*MayPairFunc)(const void *data, guint one, guint other);

/* `mates` gives each vertex's partner or UNMATCHED, and may start with some pairs. It changes few
 * of those, and prefers to change the ones with the highest numbers. Returns the number of pairs.
 */
guint matching_maximise(guint *mates, guint n_vertices, MayPairFunc may_pair, const void *data);
