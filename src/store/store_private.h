/* What the store's caller (store.c) and its thread (writer.c) share. */
#pragma once

#include "store/damage_check.h"
#include "store/queued_write.h"
#include "store/results.h"
#include "store/state_files.h"

#include <pthread.h>

#define DAMAGE_ADVICE                                                                              \
    "stop this program and start it again, which checks the whole database; if that finds "        \
    "damage, run noughtsctl restore BACKUP"

/* An ended match, or else the arguments of store_queue_write(). */
typedef struct {
    GList link; /* Its place in a queue. */
    Match *match;
    gboolean has_failed; /* The observer has heard that the match could not be saved. */
    const WriteKind *kind;
    void *data;
    StoreDoneFunc done;
    void *done_data;
} QueuedWrite;

void queued_write_free(QueuedWrite *write);

/* From the thread to the caller: ids that are saved, a failed commit, or how a write with a `done`
 * function went. */
typedef struct {
    GArray *match_ids;
    gint64 commit_us;
    QueuedWrite *write;
    GError *error;
    gboolean is_damage;
} WriteOutcome;

struct Store {
    /* The caller's. */
    StoreObserver observer;
    void *data;
    char *state_dir; /* NULL in a temporary store. */
    int lock_fd;
    pthread_t thread;
    GSource *wakeup; /* The thread makes it ready when there are outcomes. */

    /* The thread's. */
    Db *db;
    DamageCheck *damage_check; /* NULL in a temporary store. */
    DbCorruption *corruption;  /* Shared with the readers. */
    ResultWriter *results;
    GQueue taken; /* QueuedWrite. */
    gint64 locked_since_us;

    /* Shared, under the mutex. It is pthread's because ThreadSanitizer cannot see GLib's. */
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    GQueue queued;
    guint writes_to_wake; /* The thread sleeps until this many wait. */
    GQueue outcomes;
    guint64 next_id;
    guint64 reserved_below;
    guint n_unsaved;    /* Results handed in and not on disk. */
    gint64 close_by_us; /* 0 until store_close(). */
    char *last_failure;
    const char *damage; /* Once this is set, nothing more is written. */
};

/* With the mutex held. */
static inline gboolean store_is_short_of_ids(const Store *store)
{
    return store->reserved_below - store->next_id < LIMIT_RESERVED_IDS / 2;
}

static inline void store_save_next_id(const Store *store, guint64 id)
{
    DB_RUN(store->db, "UPDATE counters SET next_match_id = ?", DB_INT(id));
}

static inline struct timespec timespec_from_us(gint64 us)
{
    return (struct timespec){.tv_sec = us / G_USEC_PER_SEC, .tv_nsec = us % G_USEC_PER_SEC * 1000};
}

/* The thread's body. It closes the database before it ends. */
void *writer_run(void *store_data);
