/* Which matches pass a filter, found with at most one look-up for each span of ids. */
#pragma once

#include "store/db.h"
#include "store/reader.h"

/* At most `most` ids, as guint64 in the filter's order. `rated_only` needs a player. */
GArray *finder_find(Db *db, const MatchFilter *filter, gboolean rated_only, guint most);
