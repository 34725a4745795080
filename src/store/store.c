#include "base/error.h"
#include "base/thread.h"
#include "store/files.h"
#include "store/reader_private.h"
#include "store/schema.h"
#include "store/store_private.h"

#include <unistd.h>

void job_free(Job *job)
{
    switch (job->kind) {
    case JOB_MATCH:
        match_free(job->match);
        break;
    case JOB_NOTE:
        g_free(job->key);
        g_free(job->text);
        break;
    case JOB_TOKENS:
        g_strfreev(job->names);
        g_free(job->token_hashes);
        break;
    }
    g_free(job);
}

static Report *take_report(Store *store)
{
    pthread_mutex_lock(&store->mutex);
    Report *report = g_queue_pop_head(&store->reports);
    pthread_mutex_unlock(&store->mutex);
    return report;
}

static gboolean deliver_reports(void *data)
{
    Store *store = data;
    const StoreObserver *observer = &store->observer;
    for (Report *report; (report = take_report(store)); g_free(report)) {
        const GArray *ids = report->match_ids;
        if (report->tokens)
            report->tokens->done(report->tokens->done_data, report->error);
        else if (ids && observer->recorded)
            observer->recorded(store->data, (guint64 *)ids->data, ids->len, report->commit_us);
        else if (!ids && observer->failed)
            observer->failed(store->data, report->error->message);
        g_clear_pointer(&report->tokens, job_free);
        g_clear_pointer(&report->match_ids, g_array_unref);
        g_clear_error(&report->error);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean answer_doorbell(GSource *source, GSourceFunc callback, void *data)
{
    g_source_set_ready_time(source, -1);
    return callback(data);
}

static void store_free(Store *store)
{
    for (GList *link; (link = g_queue_pop_head_link(&store->taken));)
        job_free(link->data);
    g_clear_pointer(&store->ledger, ledger_free);
    g_clear_pointer(&store->db, db_unref);
    g_source_unref(store->doorbell);
    pthread_cond_destroy(&store->wake);
    pthread_mutex_destroy(&store->mutex);
    files_unwatch(&store->watch);
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    g_free(store->last_failure);
    g_free(store->state_dir);
    g_free(store);
}

static gboolean reserve_first_ids(Store *store, guint kept_matches, GError **error)
{
    store->ledger = ledger_new(store->db, kept_matches);
    ledger_begin(store->ledger);
    store->next_id = ledger_next_match_id(store->ledger);
    store->reserved_below = store->next_id + LIMIT_RESERVED_IDS;
    ledger_set_next_match_id(store->ledger, store->reserved_below);
    return ledger_commit(store->ledger, error);
}

static gboolean open_state_dir(Store *store, GError **error)
{
    store->lock_fd = files_lock(store->state_dir, error);
    if (store->lock_fd < 0)
        return FALSE;
    store->db = files_open_to_write(store->state_dir, error);
    if (!store->db)
        return FALSE;
    store->watch = files_watch(store->state_dir);
    if (reserve_first_ids(store, 0, error))
        return TRUE;
    g_prefix_error(error, "cannot write to %s/" STATE_DATABASE_NAME ": ", store->state_dir);
    return FALSE;
}

static gboolean open_in_memory(Store *store, guint kept_matches, GError **error)
{
    store->db = db_open_in_memory(error);
    if (!store->db)
        return FALSE;
    db_script(store->db, "PRAGMA temp_store = MEMORY");
    return schema_migrate(store->db, schema_steps(), error) &&
           reserve_first_ids(store, kept_matches, error);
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

static Store *store_new(const char *state_dir, guint kept_matches, const StoreObserver *observer,
                        void *data, GError **error)
{
    static const GSourceFuncs doorbell_funcs = {.dispatch = answer_doorbell};
    Store *store = g_new0(Store, 1);
    store->observer = *observer;
    store->data = data;
    store->watch = (FileWatch){.database_fd = -1, .log_fd = -1};
    store->state_dir = g_strdup(state_dir);
    store->doorbell = g_source_new((GSourceFuncs *)&doorbell_funcs, sizeof(GSource));
    pthread_mutex_init(&store->mutex, NULL);
    pthread_cond_init(&store->wake, NULL);
    store->lock_fd = -1;
    gboolean is_open =
        state_dir ? open_state_dir(store, error) : open_in_memory(store, kept_matches, error);
    if (!is_open || !start_thread(store, error)) {
        store_free(store);
        return NULL;
    }
    g_source_set_callback(store->doorbell, deliver_reports, store, NULL);
    g_source_attach(store->doorbell, g_main_context_get_thread_default());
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
    return store->state_dir ? reader_open(store->state_dir, error) : reader_new(db_ref(store->db));
}

gboolean store_close(Store *store, gint64 patience_ms, GError **error)
{
    pthread_mutex_lock(&store->mutex);
    store->close_by_us = g_get_monotonic_time() + MAX(patience_ms, 0) * 1000;
    struct timespec last = timespec_from_us(store->close_by_us + LIMIT_LAST_COMMIT_MS * 1000);
    pthread_cond_signal(&store->wake);
    pthread_mutex_unlock(&store->mutex);
    gboolean has_ended = pthread_clockjoin_np(store->thread, NULL, CLOCK_MONOTONIC, &last) == 0;

    store->observer = (StoreObserver){0};
    deliver_reports(store);
    g_source_destroy(store->doorbell);

    pthread_mutex_lock(&store->mutex);
    guint n_unsaved = store->n_unsaved;
    if (n_unsaved)
        fail(error, "%u result%s could not be saved: %s", n_unsaved, n_unsaved == 1 ? "" : "s",
             has_ended ? store->last_failure : "the disk does not answer");
    pthread_mutex_unlock(&store->mutex);
    /* A thread that is stuck in the kernel still uses the store, so both are left to the exit. */
    if (has_ended)
        store_free(store);
    else
        pthread_detach(store->thread);
    return n_unsaved == 0;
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

static void queue_job(Store *store, const Job *model)
{
    Job *job = g_memdup2(model, sizeof *model);
    job->link.data = job;
    pthread_mutex_lock(&store->mutex);
    g_queue_push_tail_link(&store->jobs, &job->link);
    store->n_unsaved += job->kind == JOB_MATCH;
    gboolean is_awaited = store->jobs.length == store->jobs_to_wake;
    pthread_mutex_unlock(&store->mutex);
    if (is_awaited)
        pthread_cond_signal(&store->wake);
}

void store_record(Store *store, const Match *match)
{
    g_assert(match->reason != REASON_NONE);
    queue_job(store, &(Job){.kind = JOB_MATCH, .match = match_copy(match)});
}

void store_set_note(Store *store, const char *key, const char *text)
{
    queue_job(store, &(Job){.kind = JOB_NOTE, .key = g_strdup(key), .text = g_strdup(text)});
}

void store_set_registered(Store *store, const char *const *names, const SecretHash *token_hashes,
                          StoreDoneFunc done, void *data)
{
    Job job = {.kind = JOB_TOKENS, .done = done, .done_data = data};
    job.names = g_strdupv((char **)names);
    job.token_hashes = g_memdup2(token_hashes, g_strv_length(job.names) * sizeof(SecretHash));
    queue_job(store, &job);
}

static gboolean each_name(Store *store, const char *sql, StoreNameFunc func, void *data,
                          GError **error)
{
    g_autoptr(Reader) reader = store_open_reader(store, error);
    if (!reader)
        return FALSE;
    db_begin_reading(reader->db);
    sqlite3_stmt *rows = DB_QUERY(reader->db, sql);
    while (db_next(reader->db, rows)) {
        SecretHash hash = {0};
        g_strlcpy(hash.text, db_text(rows, 1), sizeof hash.text);
        func(data, db_text(rows, 0), db_is_null(rows, 1) ? NULL : &hash);
    }
    if (db_end(reader->db, error))
        return TRUE;
    g_prefix_error(error, "cannot read the stored players: ");
    return FALSE;
}

gboolean store_each_name(Store *store, StoreNameFunc func, void *data, GError **error)
{
    return each_name(store, "SELECT name, token_hash FROM players", func, data, error);
}

gboolean store_each_registered(Store *store, StoreNameFunc func, void *data, GError **error)
{
    return each_name(store, "SELECT name, token_hash FROM players WHERE token_hash NOT NULL", func,
                     data, error);
}
