/* The store's thread: commits the queued writes in batches, and tries again after a failure. */
#include "base/error.h"
#include "store/store_private.h"

#define MS_US 1000

/* Everything below that touches shared fields holds the mutex, which only commit() and
 * check_files() let go. */

static void sleep_until(Store *store, gint64 when_us)
{
    struct timespec when = timespec_from_us(when_us);
    pthread_cond_clockwait(&store->wake, &store->mutex, CLOCK_MONOTONIC, &when);
}

/* Unlike SQLite's own handler, this one gives way to store_close(). */
static int wait_for_lock(void *data, int n_waits)
{
    Store *store = data;
    gint64 now_us = g_get_monotonic_time();
    if (n_waits == 0)
        store->locked_since_us = now_us;
    pthread_mutex_lock(&store->mutex);
    gboolean must_close = store->close_by_us && now_us >= store->close_by_us;
    pthread_mutex_unlock(&store->mutex);
    if (must_close || now_us - store->locked_since_us >= LIMIT_DATABASE_LOCK_MS * MS_US)
        return FALSE;
    g_usleep(LIMIT_LOCK_POLL_MS * MS_US);
    return TRUE;
}

static void send_outcome(Store *store, WriteOutcome outcome)
{
    g_queue_push_tail(&store->outcomes, g_memdup2(&outcome, sizeof outcome));
}

static void take_queued(Store *store)
{
    for (GList *link; (link = g_queue_pop_head_link(&store->queued));)
        g_queue_push_tail_link(&store->taken, link);
}

/* A write with a `done` function commits alone, as it is not tried again. */
static guint count_batch(const GQueue *writes)
{
    guint n_writes = 0;
    for (const GList *link = writes->head; link; link = link->next, n_writes++) {
        if (((const QueuedWrite *)link->data)->done)
            return MAX(n_writes, 1);
    }
    return n_writes;
}

static void apply(Store *store, const QueuedWrite *write)
{
    if (write->match)
        results_add_match(store->results, write->match);
    if (write->kind)
        write->kind->apply(store->db, write->data);
}

/* Without the mutex. */
static const char *find_damage(Store *store)
{
    if (!store->damage_check)
        return NULL;
    const char *damage = damage_check_run(store->damage_check);
    if (!damage && g_atomic_int_get(&store->corruption->is_seen))
        return "SQLite reports that the database is corrupt";
    if (!damage && damage_check_checkpoint(store->damage_check))
        return damage_check_run(store->damage_check);
    return damage;
}

static void stop_writing(Store *store, const char *damage)
{
    store->damage = damage;
    /* Closing would otherwise write the log into whatever the file now holds, and delete it. */
    sqlite3_db_config(db_handle(store->db), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, TRUE, NULL);
    WriteOutcome outcome = {.is_damage = TRUE};
    fail(&outcome.error, "no more results can be saved in %s: %s; " DAMAGE_ADVICE, store->state_dir,
         damage);
    guint64 next_id = store->reserved_below;
    pthread_mutex_unlock(&store->mutex);
    state_dir_mark_damaged(store->state_dir, next_id, outcome.error->message);
    pthread_mutex_lock(&store->mutex);
    send_outcome(store, outcome);
    g_source_set_ready_time(store->wakeup, 0);
}

/* Fails for good once the files are damaged. */
static gboolean check_files(Store *store, GError **error)
{
    if (!store->damage) {
        pthread_mutex_unlock(&store->mutex);
        const char *damage = find_damage(store);
        pthread_mutex_lock(&store->mutex);
        if (damage)
            stop_writing(store, damage);
    }
    return !store->damage || fail(error, "%s; " DAMAGE_ADVICE, store->damage);
}

/* Commits the first of the taken writes, and the next free match id unless that is 0. The check
 * before keeps it from harming the files, and the one after shows that it will last. */
static gboolean commit(Store *store, guint n_writes, guint64 next_id, GError **error)
{
    if (!check_files(store, error))
        return FALSE;
    pthread_mutex_unlock(&store->mutex);
    results_begin(store->results);
    const GList *link = store->taken.head;
    for (guint i = 0; i < n_writes && !db_has_failed(store->db); i++, link = link->next)
        apply(store, link->data);
    if (next_id)
        store_save_next_id(store, next_id);
    gboolean committed = results_commit(store->results, error);
    pthread_mutex_lock(&store->mutex);
    return check_files(store, committed ? error : NULL) && committed;
}

static void report_success(Store *store, guint n_writes, gint64 commit_us)
{
    g_autoptr(GArray) ids = g_array_sized_new(FALSE, FALSE, sizeof(guint64), n_writes);
    for (guint i = 0; i < n_writes; i++) {
        QueuedWrite *write = g_queue_pop_head_link(&store->taken)->data;
        if (write->match)
            g_array_append_val(ids, write->match->id);
        if (write->done) {
            results_clear_cache(store->results);
            send_outcome(store, (WriteOutcome){.write = write});
        } else {
            queued_write_free(write);
        }
    }
    store->n_unsaved -= ids->len;
    if (ids->len)
        send_outcome(store,
                     (WriteOutcome){.match_ids = g_steal_pointer(&ids), .commit_us = commit_us});
}

/* The observer hears of a failure when it begins and once for each result, not at every retry. */
static void report_failure(Store *store, const GError *error)
{
    gboolean is_news = FALSE;
    take_queued(store);
    for (GList *link = store->taken.head, *next; link; link = next) {
        QueuedWrite *write = link->data;
        next = link->next;
        if (write->done) {
            g_queue_unlink(&store->taken, link);
            send_outcome(store, (WriteOutcome){.write = write, .error = g_error_copy(error)});
        } else if ((write->match || !link->prev) && !write->has_failed) {
            is_news = write->has_failed = TRUE;
        }
    }
    if (is_news)
        send_outcome(store, (WriteOutcome){.error = g_error_copy(error)});
    g_free(store->last_failure);
    store->last_failure = g_strdup(error->message);
}

static gboolean write_batch(Store *store, guint n_writes)
{
    guint64 reserve_below = store_is_short_of_ids(store) ? store->next_id + LIMIT_RESERVED_IDS : 0;
    gint64 started_us = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    gboolean committed = commit(store, n_writes, reserve_below, &error);
    if (committed) {
        store->reserved_below = MAX(store->reserved_below, reserve_below);
        report_success(store, n_writes, g_get_monotonic_time() - started_us);
    } else {
        report_failure(store, error);
    }
    pthread_mutex_unlock(&store->mutex);
    g_source_set_ready_time(store->wakeup, 0);
    pthread_mutex_lock(&store->mutex);
    return committed;
}

/* A commit costs as much as dozens of results, so after one, wait a moment for as many as were
 * in the last round. A lone pair of players is a round of one, and never waits. */
static void wait_for_batch(Store *store, guint n_expected)
{
    gint64 wait_us = MIN((gint64)n_expected * LIMIT_GATHER_EACH_US, LIMIT_GATHER_MS * MS_US);
    gint64 until_us = g_get_monotonic_time() + wait_us;
    store->writes_to_wake = n_expected;
    while (store->queued.length < n_expected && !store->close_by_us &&
           g_get_monotonic_time() < until_us)
        sleep_until(store, until_us);
}

static void pause_before_retry(Store *store)
{
    gint64 until_us = g_get_monotonic_time() + LIMIT_COMMIT_RETRY_MS * MS_US;
    sleep_until(store, store->close_by_us ? MIN(until_us, store->close_by_us) : until_us);
}

static gboolean has_work(const Store *store)
{
    return store->queued.length || store->taken.length || store->close_by_us ||
           store_is_short_of_ids(store);
}

/* FALSE once the store is closing with nothing left to write. */
static gboolean wait_for_work(Store *store)
{
    store->writes_to_wake = 1;
    while (!has_work(store)) {
        sleep_until(store, g_get_monotonic_time() + LIMIT_FILE_CHECK_MS * MS_US);
        if (!has_work(store))
            check_files(store, NULL);
    }
    store->writes_to_wake = 0;
    take_queued(store);
    return store->taken.length || !store->close_by_us;
}

void *writer_run(void *store_data)
{
    Store *store = store_data;
    if (store->state_dir)
        sqlite3_busy_handler(db_handle(store->db), wait_for_lock, store);
    pthread_mutex_lock(&store->mutex);
    while (wait_for_work(store)) {
        guint n_writes = count_batch(&store->taken);
        if (write_batch(store, n_writes))
            wait_for_batch(store, store->taken.length ? 0 : n_writes + store->queued.length);
        else if (store->close_by_us &&
                 (store->damage || g_get_monotonic_time() >= store->close_by_us))
            break;
        else
            pause_before_retry(store);
    }
    /* Hand back the unused ids. That is not worth waiting for: at worst they are skipped. */
    store->close_by_us = g_get_monotonic_time();
    commit(store, 0, store->next_id, NULL);
    pthread_mutex_unlock(&store->mutex);
    g_clear_pointer(&store->results, results_free);
    g_clear_pointer(&store->db, db_unref);
    return NULL;
}
