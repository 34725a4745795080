/* Writes ended matches, with the totals and ratings that follow from them. Totals and standings
 * are added up in memory, and written once a transaction. For one thread at a time. */
#pragma once

#include "model/match.h"
#include "store/db.h"

typedef struct ResultWriter ResultWriter;

/* The connection must outlive it. With 0 for `kept_matches`, nothing is ever deleted. */
ResultWriter *results_new(Db *db, guint kept_matches);
void results_free(ResultWriter *results);

/* These two begin and end a transaction, which other writes may share. */
void results_begin(ResultWriter *results);
gboolean results_commit(ResultWriter *results, GError **error);

void results_add_match(ResultWriter *results, const Match *match);

/* Between transactions, after something else has changed players or standings. */
void results_clear_cache(ResultWriter *results);

/* The name's id in `players`. */
gint64 results_find_or_add_player(Db *db, const char *name);

/* Of the match that was stored last; 0 if there is none. */
gint64 results_last_end_order(Db *db);
