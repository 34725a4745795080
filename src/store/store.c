#include "base/error.h"
#include "base/thread.h"
#include "store/schema.h"
#include "store/state_files.h"
#include "store/store_private.h"

#include <unistd.h>

void queued_write_free(QueuedWrite *write)
{
    if (write->match)
        match_free(write->match);
    if (write->kind)
        write->kind->free_data(write->data);
    g_free(write);
}

static WriteOutcome *take_outcome(Store *store)
{
    pthread_mutex_lock(&store->mutex);
    WriteOutcome *outcome = g_queue_pop_head(&store->outcomes);
    pthread_mutex_unlock(&store->mutex);
    return outcome;
}

static gboolean deliver_outcomes(void *data)
{
    Store *store = data;
    const StoreObserver *observer = &store->observer;
    for (WriteOutcome *outcome; (outcome = take_outcome(store)); g_free(outcome)) {
        const GArray *ids = outcome->match_ids;
        if (outcome->write)
            outcome->write->done(outcome->write->done_data, outcome->error);
        else if (outcome->is_damage && observer->damaged)
            observer->damaged(store->data, outcome->error->message);
        else if (ids && observer->recorded)
            observer->recorded(store->data, (guint64 *)ids->data, ids->len, outcome->commit_us);
        else if (!ids && observer->failed)
            observer->failed(store->data, outcome->error->message);
        g_clear_pointer(&outcome->write, queued_write_free);
        g_clear_pointer(&outcome->match_ids, g_array_unref);
        g_clear_error(&outcome->error);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean dispatch_wakeup(GSource *source, GSourceFunc callback, void *data)
{
    g_source_set_ready_time(source, -1);
    return callback(data);
}

static void store_free(Store *store)
{
    for (GList *link; (link = g_queue_pop_head_link(&store->taken));)
        queued_write_free(link->data);
    g_clear_pointer(&store->results, results_free);
    g_clear_pointer(&store->db, db_unref);
    g_source_unref(store->wakeup);
    pthread_cond_destroy(&store->wake);
    pthread_mutex_destroy(&store->mutex);
    g_clear_pointer(&store->damage_check, damage_check_free);
    g_atomic_rc_box_release(store->corruption);
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    g_free(store->last_failure);
    g_free(store->state_dir);
    g_free(store);
}

static gboolean reserve_first_ids(Store *store, guint kept_matches, GError **error)
{
    store->results = results_new(store->db, kept_matches);
    results_begin(store->results);
    store->next_id =
        DB_NUMBER(store->db, "SELECT max(next_match_id,"
                             " (SELECT coalesce(max(id), 0) + 1 FROM matches)) FROM counters");
    if (store->state_dir)
        store->next_id = MAX(store->next_id, state_dir_marked_next_id(store->state_dir));
    store->reserved_below = store->next_id + LIMIT_RESERVED_IDS;
    store_save_next_id(store, store->reserved_below);
    return results_commit(store->results, error);
}

static gboolean open_state_dir(Store *store, GError **error)
{
    store->lock_fd = state_dir_lock(store->state_dir, error);
    if (store->lock_fd < 0)
        return FALSE;
    store->db = state_dir_open_to_write(store->state_dir, NULL, NULL, error);
    if (!store->db)
        return FALSE;
    db_share_corruption(store->db, store->corruption);
    if (!reserve_first_ids(store, 0, error)) {
        g_prefix_error(error, "cannot write to %s/" STATE_DATABASE_NAME ": ", store->state_dir);
        return FALSE;
    }
    state_dir_clear_mark(store->state_dir);
    store->damage_check = damage_check_new(store->db);
    return TRUE;
}

static gboolean open_in_memory(Store *store, guint kept_matches, GError **error)
{
    store->db = db_open_in_memory(error);
    if (!store->db)
        return FALSE;
    db_script(store->db, "PRAGMA temp_store = MEMORY");
    if (!schema_migrate(store->db, error))
        return FALSE;
    db_script(store->db, "CREATE INDEX matches_to_prune ON matches (end_order)");
    return reserve_first_ids(store, kept_matches, error);
}

/* With every signal blocked, a file size limit is a failed write rather than a fatal SIGXFSZ. */
static gboolean start_thread(Store *store, GError **error)
{
    int cause = thread_start(&store->thread, "store", writer_run, store);
    return cause == 0 || fail(error, "cannot start the store's thread: %s", g_strerror(cause));
}

gboolean store_exists(const char *state_dir)
{
    g_autofree char *path = g_build_filename(state_dir, STATE_DATABASE_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

gboolean store_upgrade(const char *state_dir, UpgradeProgressFunc report, void *data,
                       GError **error)
{
    if (!store_exists(state_dir))
        return TRUE;
    int lock_fd = state_dir_lock(state_dir, error);
    if (lock_fd < 0)
        return FALSE;
    Db *db = state_dir_open_to_write(state_dir, report, data, error);
    if (db)
        db_unref(db);
    close(lock_fd);
    return db != NULL;
}

static Store *store_new(const char *state_dir, guint kept_matches, const StoreObserver *observer,
                        void *data, GError **error)
{
    static const GSourceFuncs wakeup_funcs = {.dispatch = dispatch_wakeup};
    Store *store = g_new0(Store, 1);
    store->observer = *observer;
    store->data = data;
    store->corruption = g_atomic_rc_box_new0(DbCorruption);
    store->state_dir = g_strdup(state_dir);
    store->wakeup = g_source_new((GSourceFuncs *)&wakeup_funcs, sizeof(GSource));
    pthread_mutex_init(&store->mutex, NULL);
    pthread_cond_init(&store->wake, NULL);
    store->lock_fd = -1;
    gboolean is_open =
        state_dir ? open_state_dir(store, error) : open_in_memory(store, kept_matches, error);
    if (!is_open || !start_thread(store, error)) {
        store_free(store);
        return NULL;
    }
    g_source_set_callback(store->wakeup, deliver_outcomes, store, NULL);
    g_source_attach(store->wakeup, g_main_context_get_thread_default());
    return store;
}

Store *store_open(const char *state_dir, const StoreObserver *observer, void *data, GError **error)
{
    return store_new(state_dir, 0, observer, data, error);
}

Store *store_open_temporary(guint kept_matches, const StoreObserver *observer, void *data,
                            GError **error)
{
    return store_new(NULL, kept_matches, observer, data, error);
}

Reader *store_open_reader(Store *store, GError **error)
{
    if (!store->state_dir)
        return db_ref(store->db);
    Reader *reader = reader_open(store->state_dir, error);
    if (reader)
        db_share_corruption(reader, store->corruption);
    return reader;
}

gboolean store_close(Store *store, gint64 patience_ms, GError **error)
{
    pthread_mutex_lock(&store->mutex);
    store->close_by_us = g_get_monotonic_time() + MAX(patience_ms, 0) * 1000;
    struct timespec last = timespec_from_us(store->close_by_us + LIMIT_LAST_COMMIT_MS * 1000);
    pthread_cond_signal(&store->wake);
    pthread_mutex_unlock(&store->mutex);
    gboolean has_ended = thread_join_until(store->thread, &last) == 0;

    store->observer = (StoreObserver){0};
    deliver_outcomes(store);
    g_source_destroy(store->wakeup);

    pthread_mutex_lock(&store->mutex);
    guint n_unsaved = store->n_unsaved;
    gboolean has_other_writes = store->taken.length || store->queued.length;
    const char *why = has_ended ? store->last_failure : "the disk does not answer";
    if (n_unsaved)
        fail(error, "%u result%s could not be saved: %s", n_unsaved, n_unsaved == 1 ? "" : "s",
             why);
    else if (store->damage)
        fail(error, "%s; " DAMAGE_ADVICE, store->damage);
    else if (has_other_writes)
        fail(error, "the latest changes, such as moves of live matches, could not be saved: %s",
             why);
    gboolean is_sound = n_unsaved == 0 && !store->damage && !has_other_writes;
    pthread_mutex_unlock(&store->mutex);
    /* A thread that is stuck in the kernel still uses the store, so both are left to the exit. */
    if (has_ended)
        store_free(store);
    else
        pthread_detach(store->thread);
    return is_sound;
}

guint64 store_take_match_id(Store *store)
{
    pthread_mutex_lock(&store->mutex);
    gboolean was_short = store_is_short_of_ids(store);
    guint64 id = store->next_id < store->reserved_below ? store->next_id++ : 0;
    if (!was_short && store_is_short_of_ids(store))
        pthread_cond_signal(&store->wake);
    pthread_mutex_unlock(&store->mutex);
    return id;
}

static void enqueue(Store *store, const QueuedWrite *model)
{
    QueuedWrite *write = g_memdup2(model, sizeof *model);
    write->link.data = write;
    pthread_mutex_lock(&store->mutex);
    g_queue_push_tail_link(&store->queued, &write->link);
    store->n_unsaved += write->match != NULL;
    gboolean is_awaited = store->queued.length == store->writes_to_wake;
    pthread_mutex_unlock(&store->mutex);
    if (is_awaited)
        pthread_cond_signal(&store->wake);
}

void store_record_with_write(Store *store, const Match *match, const WriteKind *kind, void *data)
{
    g_assert(match->reason != REASON_NONE);
    enqueue(store, &(QueuedWrite){.match = match_copy(match), .kind = kind, .data = data});
}

void store_record(Store *store, const Match *match)
{
    store_record_with_write(store, match, NULL, NULL);
}

void store_queue_write(Store *store, const WriteKind *kind, void *data, StoreDoneFunc done,
                       void *done_data)
{
    enqueue(store,
            &(QueuedWrite){.kind = kind, .data = data, .done = done, .done_data = done_data});
}
