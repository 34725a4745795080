/* Copies of matches in memory, in the order of their ids. */
#pragma once

#include "store/reader.h"

typedef struct Shelf Shelf;

Shelf *shelf_new(void);
void shelf_free(Shelf *shelf);

/* Adds the match, or replaces the one with its id. */
void shelf_put(Shelf *shelf, const Match *match);
void shelf_remove(Shelf *shelf, guint64 id);

guint shelf_size(const Shelf *shelf);
/* NULL if there is none. */
const Match *shelf_find(const Shelf *shelf, guint64 id);

/* Copies, newest first. */
GPtrArray *shelf_list(const Shelf *shelf, const MatchFilter *filter, guint most);

gboolean filter_admits(const MatchFilter *filter, const Match *match);
