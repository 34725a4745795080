/* Stored tournaments. Writes are queued and retried as results are, in order with them. A recorded
 * match whose `tournament` is set counts in its pairing, in the same transaction. */
#pragma once

#include "store/store.h"
#include "tournament/report.h"

/* Its terms, its state and all of its entries. */
void store_save_tournament(Store *store, const TournamentRecord *record);
/* Only this entry. */
void store_save_entry(Store *store, const TournamentRecord *record, guint entrant);
/* Its pairings from this one on. Call it before any of their matches is recorded. */
void store_add_pairings(Store *store, const TournamentRecord *record, guint first_pairing);
/* All of it, with its pairings' scores, in place of what the store has under its name. With
 * `adopts_matches`, each stored match is filed under the first pairing of its two players; the
 * scores stay as given. */
void store_replace_tournament(Store *store, const TournamentRecord *record,
                              gboolean adopts_matches);

/* Calls back once every write so far is on disk, or one has failed. */
void store_when_written(Store *store, StoreDoneFunc done, void *data);

/* Of TournamentSummary, newest first, from the one after `after_name` (or NULL). */
GPtrArray *reader_tournaments(Reader *db, const char *after_name, guint most, GError **error);

/* NULL with no error if there is none. Without its pairings, the record has no `tournament`. */
TournamentRecord *reader_tournament(Reader *db, const char *name, gboolean with_pairings,
                                    GError **error);

/* Keeps the tournament that was reported last, so that the next report of it reads only the
 * pairings that can have changed. */
typedef struct {
    TournamentRecord *record;
    gint64 id;
    gint64 edition;
    guint n_settled; /* The pairings before this one have had all their results. */
} TournamentCache;

void tournament_cache_clear(TournamentCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TournamentCache, tournament_cache_clear)

/* As tournament_report_new(), with the ended matches. The report lasts until the cache is next
 * used. NULL with no error if there is no such tournament. */
TournamentReport *reader_tournament_report(Reader *db, TournamentCache *cache, const char *name,
                                           guint round, GError **error);
