/* Finished matches and their players: the store's, or those that a server with no store remembers.
 * Each call means what its namesake in store/reader.h does. */
#pragma once

#include "store/reader.h"

typedef struct Archive Archive;

/* Opens the struct of each spec. */
struct Archive {
    gboolean is_stored;
    /* Hears of each match as it leaves the live view. */
    void (*add)(Archive *archive, const Match *match);
    gboolean (*totals)(Archive *archive, Totals *totals, GError **error);
    Match *(*match)(Archive *archive, guint64 id, GError **error);
    GPtrArray *(*matches)(Archive *archive, const MatchFilter *filter, guint most, GError **error);
    PlayerRecord *(*player)(Archive *archive, const char *name, GError **error);
    GPtrArray *(*players)(Archive *archive, const char *after_name, guint most, GError **error);
    GPtrArray *(*leaderboard)(Archive *archive, const GameRules *game, guint64 after_rank,
                              guint most, GError **error);
    GArray *(*ratings)(Archive *archive, const char *name, const GameRules *game, guint most,
                       GError **error);
    void (*free)(Archive *archive);
};

Archive *archive_open_stored(const char *state_dir, GError **error);

/* Keeps this many matches, and twice as many players: the latest. Totals count all. */
Archive *archive_new_in_memory(guint capacity);
