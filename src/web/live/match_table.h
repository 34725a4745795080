/* Copies of matches in memory, in the order of their ids. */
#pragma once

#include "store/reader.h"

/* Keyed by the id inside each match. Freed with g_tree_unref(). */
typedef GTree MatchTable;

MatchTable *match_table_new(void);

/* Adds the match, or replaces the one with its id. */
void match_table_put(MatchTable *table, const Match *match);

/* NULL if there is none. */
const Match *match_table_find(MatchTable *table, guint64 id);

/* Copies, newest first. */
GPtrArray *match_table_list(MatchTable *table, const MatchFilter *filter, guint most);

/* Adds the same to a list that is newest first, and cuts that to `most`. A match that is in both
 * appears once. */
void match_table_merge_into(MatchTable *table, const MatchFilter *filter, guint most,
                            GPtrArray *matches);

gboolean match_filter_accepts(const MatchFilter *filter, const Match *match);
