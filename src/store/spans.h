/* The index of matches by time, player and game. SQLite's own indexes would dirty a page for each
 * player in each commit, at several times the cost of the match itself. This one is written in
 * bulk, a span of ids at a time, and only ever at its end; readers scan what it does not cover. */
#pragma once

#include "store/db.h"

/* Part of the format. */
#define SPAN_IDS 4096

/* In place of a player: the list of all matches of a game. */
#define SPAN_EVERYONE 0

/* The index covers every stored match with a lower id. A multiple of SPAN_IDS. */
guint64 spans_indexed_below(Db *db);

/* Indexes what a transaction's new matches call for. Their ids are guint64, and get sorted. */
void spans_update(Db *db, GArray *new_ids);

/* Appends the ids, as guint64 in no order, of one player's matches. The game may be NULL. */
void spans_list(Db *db, gint64 span, gint64 player, const char *game, gboolean rated_only,
                GArray *ids);

/* Whether the index of one span says just what its matches do. */
gboolean spans_agree(Db *db, gint64 span);

/* For g_array_sort(): guint64, rising. */
int spans_compare_ids(const void *a, const void *b);
