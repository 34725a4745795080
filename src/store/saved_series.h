/* The series that a daemon carries on with after a restart, and their live matches. */
#pragma once

#include "model/saved_match.h"
#include "store/store.h"

/* Changes that reach the disk together, in the order that they were added. */
typedef struct SavedChanges SavedChanges;

/* Creates the list if it is NULL. */
void saved_changes_add(SavedChanges **changes, const SavedMatch *saved, SaveParts parts);

/* Each takes over the changes. The second is store_record(), with them in the same transaction. */
void store_save_changes(Store *store, SavedChanges *changes);
void store_record_with_changes(Store *store, const Match *match, SavedChanges *changes);

/* Within a transaction: the live matches of these names will be aborted when they are restored. */
void saved_series_unseat(struct Db *db, const char *const *names);

/* With a fault, only the series' id is sure. If the match still has its rules, so are its id and
 * its players, and it has the moves that could be read. */
typedef void (*SavedMatchFunc)(void *data, const SavedMatch *saved, const GError *fault);
/* Every saved series, in the order of their latest matches. */
gboolean reader_each_saved(Reader *db, SavedMatchFunc func, void *data, GError **error);
