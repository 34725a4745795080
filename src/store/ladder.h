/* A game's players in order of rating. An index would have to move at every result, and SQLite
 * sorts far more than a page to find one; so a page is picked out of one pass over the ratings. */
#pragma once

#include "store/db.h"

typedef struct {
    double rating;
    gint64 standing; /* Its row. The older goes first among equals. */
} Rung;

/* Of Rung, highest first: at most `most`, from the one after that rank. */
GArray *ladder_page(Db *db, const char *game, guint64 after_rank, guint most);
