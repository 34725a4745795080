/* The database of matches, players and ratings, as its one writing process uses it. Writes happen
 * on a thread of the store's own; every call here is for the thread that opened it, and only
 * store_open() and store_close() wait for the disk. */
#pragma once

#include "base/secret.h"
#include "store/reader.h"

typedef struct Store Store;

/* Called from the thread-default main context of store_open()'s caller. */
typedef struct {
    /* These results are on disk, in the order that they were handed in. */
    void (*recorded)(void *data, const guint64 *match_ids, guint n_ids, gint64 commit_us);
    /* A commit failed. The store keeps its results and tries again until recorded() follows.
     * Retries fail silently, unless they take in a new result. */
    void (*failed)(void *data, const char *why);
    /* The store's files are damaged, so it writes no more. Called once; failed() still follows
     * for each result that is lost. The text says what to do. */
    void (*damaged)(void *data, const char *why);
} StoreObserver;

/* Whether the directory has a database, sound or not. */
gboolean store_exists(const char *state_dir);

/* Hears 0 first, then an estimate very often, and 100 once the upgrade is on disk. */
typedef void (*UpgradeProgressFunc)(void *data, guint percent);

/* Brings a database of an older format version up to date, whole or not at all. store_open() does
 * so too; call this first to report the progress elsewhere than on standard error. */
gboolean store_upgrade(const char *state_dir, UpgradeProgressFunc report, void *data,
                       GError **error);

/* Creates the directory and the database as needed, locks them against other processes, and
 * upgrades. What it refuses, it leaves untouched. */
Store *store_open(const char *state_dir, const StoreObserver *observer, void *data, GError **error);

/* A store in memory, for when nothing is to be kept. It forgets all but the matches that ended
 * last, and in time the players who are in none of them. Its totals count every match. */
Store *store_open_temporary(guint kept_matches, const StoreObserver *observer, void *data,
                            GError **error);

/* A reader of either kind of store. It may move to another thread, and outlive the store. */
Reader *store_open_reader(Store *store, GError **error);

/* Writes what is queued, for at most the given time, and frees the store. The error says how many
 * results could not be saved. No observer call follows. */
gboolean store_close(Store *store, gint64 patience_ms, GError **error);

/* Never the same id twice, even after a crash. 0 if the ids reserved on disk have run out. */
guint64 store_take_match_id(Store *store);

/* Queues a copy of an ended match. */
void store_record(Store *store, const Match *match);

/* Queues a small text for reader_note(), such as the terms of an arena's run. It reaches the disk
 * no later than the results queued after it. */
void store_set_note(Store *store, const char *key, const char *text);

/* Hears how a write went. The error is NULL on success. */
typedef void (*StoreDoneFunc)(void *data, const GError *error);
