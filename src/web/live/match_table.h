/* Copies of matches in memory, in the order of their ids. */
#pragma once

#include "store/reader.h"

typedef struct MatchTable MatchTable;

MatchTable *match_table_new(void);
void match_table_free(MatchTable *table);

/* Adds the match, or replaces the one with its id. */
void match_table_put(MatchTable *table, const Match *match);
void match_table_remove(MatchTable *table, guint64 id);

guint match_table_size(const MatchTable *table);
/* NULL if there is none. */
const Match *match_table_find(const MatchTable *table, guint64 id);

/* Copies, newest first. */
GPtrArray *match_table_list(const MatchTable *table, const MatchFilter *filter, guint most);

/* Adds the same to a list that is newest first, and cuts that to `most`. A match that is in both
 * appears once. */
void match_table_merge_into(const MatchTable *table, const MatchFilter *filter, guint most,
                            GPtrArray *matches);

gboolean match_filter_accepts(const MatchFilter *filter, const Match *match);
