/* How a file of this folder has the store's thread write something. key_values.c is an example. */
#pragma once

#include "store/db.h"
#include "store/store.h"

typedef struct {
    /* Runs on the store's thread, inside a transaction. It may run again after a rollback. */
    void (*apply)(Db *db, const void *data);
    GDestroyNotify free_data;
} WriteKind;

/* Takes over `data`. Writes reach the disk in the order that they were queued. Without `done`, a
 * write shares a commit with results and is retried as they are; it must leave players and
 * standings alone, as those are cached. With `done`, it commits alone and is tried once. */
void store_queue_write(Store *store, const WriteKind *kind, void *data, StoreDoneFunc done,
                       void *done_data);

/* store_record(), with a write that shares the result's transaction. The kind may be NULL. */
void store_record_with_write(Store *store, const Match *match, const WriteKind *kind, void *data);
