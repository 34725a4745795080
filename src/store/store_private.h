/* What the store's caller (store.c) and its thread (writer.c) share. */
#pragma once

#include "store/files.h"
#include "store/ledger.h"
#include "store/store.h"

#include <pthread.h>

typedef enum {
    JOB_MATCH,
    JOB_NOTE,
    JOB_TOKENS,
} JobKind;

typedef struct {
    GList link; /* Its place in a queue. */
    JobKind kind;
    union {
        struct {
            Match *match;
            gboolean has_failed; /* The observer has heard so. */
        };
        struct {
            char *key;
            char *text;
        };
        struct {
            GStrv names;
            SecretHash *token_hashes; /* NULL to open the names. */
            StoreDoneFunc done;
            void *done_data;
        };
    };
} Job;

void job_free(Job *job);

/* From the thread to the caller: ids that are saved, a failed commit, or how a JOB_TOKENS went. */
typedef struct {
    GArray *match_ids;
    gint64 commit_us;
    Job *tokens;
    GError *error;
} Report;

struct Store {
    /* The caller's. */
    StoreObserver observer;
    void *data;
    char *state_dir; /* NULL in a temporary store. */
    int lock_fd;
    pthread_t thread;
    GSource *doorbell; /* The thread makes it ready when there are reports. */

    /* The thread's. */
    Db *db;
    FileWatch watch;
    Ledger *ledger;
    GQueue taken; /* Job. */
    gint64 locked_since_us;

    /* Shared, under the mutex. It is pthread's because ThreadSanitizer cannot see GLib's. */
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    GQueue jobs;
    guint jobs_to_wake; /* The thread sleeps until this many wait. */
    GQueue reports;
    guint64 next_id;
    guint64 reserved_below;
    guint n_unsaved;    /* Results handed in and not on disk. */
    gint64 close_by_us; /* 0 until store_close(). */
    char *last_failure;
};

/* With the mutex held. */
static inline gboolean store_is_short_of_ids(const Store *store)
{
    return store->reserved_below - store->next_id < LIMIT_RESERVED_IDS / 2;
}

static inline struct timespec timespec_from_us(gint64 us)
{
    return (struct timespec){.tv_sec = us / G_USEC_PER_SEC, .tv_nsec = us % G_USEC_PER_SEC * 1000};
}

/* The thread's body. It closes the database before it ends. */
void *writer_run(void *store_data);
