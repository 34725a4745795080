#include "ai/search_pool.h"

#include "ai/engines.h"
#include "ai/instant.h"
#include "ai/search_queue.h"
#include "base/limits.h"
#include "base/thread.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#define HOUSE_NICENESS 5
#define REVIEW_NICENESS 10

typedef struct SearchWorker SearchWorker;

typedef struct {
    SearchTicket ticket;
    SearchRequest request;
    SearchResult result;
    SearchWorker *worker; /* Only while it runs. */
    GList finished_link;  /* Its data is NULL until it has finished. */
} QueuedSearch;

struct SearchWorker {
    SearchPool *pool;
    pthread_t thread;
    Searcher *own_searcher;
    /* A running search reads only these two, so that it never holds a lock that the loop needs. */
    gint is_cancelled;
    gint64 stop_at_us;
    guint64 n_finished;
};

/* The searches belong to the main loop; a worker runs a copy of the request. */
struct SearchPool {
    GSource source;
    GHashTable *by_id;
    guint max_workers;
    int niceness;

    /* Guards what follows, and the searches. ThreadSanitizer misreads GMutex. */
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t has_stopped;
    GPtrArray *workers;
    SearchQueue waiting;
    GQueue finished;
    gboolean is_closing;
};

/* Called with the lock. */
static void finish(SearchPool *pool, QueuedSearch *search)
{
    search->worker = NULL;
    search->finished_link.data = search;
    g_queue_push_tail_link(&pool->finished, &search->finished_link);
    g_source_set_ready_time(&pool->source, 0);
}

static gboolean should_stop(void *data)
{
    SearchWorker *worker = data;
    return g_atomic_int_get(&worker->is_cancelled) || g_get_monotonic_time() >= worker->stop_at_us;
}

/* Called with the lock. An exact engine may go on to finish its proof. */
static gint64 house_effort_ms(const SearchPool *pool, const SearchRequest *request)
{
    guint n_waiting = pool->waiting.tickets.length;
    if (request->may_hurry && n_waiting > 0)
        return MAX(LIMIT_HOUSE_SEARCH_MS / (1 + n_waiting), LIMIT_HURRIED_SEARCH_MS);
    return engine_for(request->board.rules)->is_exact ? LIMIT_HOUSE_PROOF_MS
                                                      : LIMIT_HOUSE_SEARCH_MS;
}

static void carry_out(SearchWorker *worker, const SearchRequest *request, gint64 effort_ms,
                      SearchResult *result)
{
    StopCheck stop = {.ask = should_stop, .data = worker};
    const Board *board = &request->board;
    if (request->review) {
        review_judge(request->review, worker->own_searcher, &stop);
    } else if (request->searcher) {
        result->move =
            searcher_choose(request->searcher, board, request->seed, should_stop, worker);
    } else {
        Evaluation found =
            searcher_evaluate(worker->own_searcher, board, effort_ms, request->seed, &stop);
        result->move = found.best;
        result->is_hurried = found.value == VALUE_UNKNOWN &&
                             (stop.is_requested || effort_ms < LIMIT_HOUSE_SEARCH_MS);
    }
}

/* Called with the lock, which it lets go while it searches. A cancel frees the search meanwhile. */
static void run_search(SearchWorker *worker, QueuedSearch *search)
{
    SearchPool *pool = worker->pool;
    SearchRequest request = search->request;
    SearchResult result = search->result;
    gint64 effort_ms = request.review ? 0 : house_effort_ms(pool, &request);
    search->worker = worker;
    worker->stop_at_us = search->ticket.due_us;
    g_atomic_int_set(&worker->is_cancelled, FALSE);

    pthread_mutex_unlock(&pool->lock);
    carry_out(worker, &request, effort_ms, &result);
    pthread_mutex_lock(&pool->lock);

    worker->n_finished++;
    pthread_cond_broadcast(&pool->has_stopped);
    if (g_atomic_int_get(&worker->is_cancelled))
        return;
    search->result = result;
    finish(pool, search);
}

/* Called with the lock. Tables are kept for the next move, but not by a server gone quiet. */
static void wait_for_work(SearchWorker *worker)
{
    SearchPool *pool = worker->pool;
    struct timespec until = {.tv_sec = time(NULL) + LIMIT_IDLE_TREE_MS / 1000};
    if (pthread_cond_timedwait(&pool->has_work, &pool->lock, &until) == 0)
        return;
    pthread_mutex_unlock(&pool->lock);
    searcher_forget(worker->own_searcher);
    pthread_mutex_lock(&pool->lock);
}

static void *work(void *data)
{
    SearchWorker *worker = data;
    SearchPool *pool = worker->pool;
    /* On Linux each thread has its own niceness. A refusal costs only some latency. */
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + pool->niceness);
    worker->own_searcher = searcher_new((Strategy){.level = LEVEL_BEST});

    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        QueuedSearch *search = (QueuedSearch *)search_queue_take(&pool->waiting);
        if (search)
            run_search(worker, search);
        else
            wait_for_work(worker);
    }
    pthread_mutex_unlock(&pool->lock);
    searcher_free(worker->own_searcher);
    return NULL;
}

/* Called with the lock. Returns whether there is any thread. */
static gboolean add_worker_if_needed(SearchPool *pool)
{
    if (pool->workers->len < MIN(pool->max_workers, search_pool_count(pool))) {
        g_autofree SearchWorker *worker = g_new0(SearchWorker, 1);
        worker->pool = pool;
        if (thread_start(&worker->thread, "search", work, worker) == 0)
            g_ptr_array_add(pool->workers, g_steal_pointer(&worker));
    }
    return pool->workers->len > 0;
}

/* One answer a turn of the loop, so that a burst of them holds up nobody else. */
static gboolean answer(GSource *source, GSourceFunc callback, void *data)
{
    SearchPool *pool = (SearchPool *)source;
    pthread_mutex_lock(&pool->lock);
    GList *link = g_queue_pop_head_link(&pool->finished);
    if (pool->finished.length == 0)
        g_source_set_ready_time(source, -1);
    pthread_mutex_unlock(&pool->lock);
    if (!link)
        return G_SOURCE_CONTINUE;

    g_autofree QueuedSearch *search = link->data;
    const SearchRequest *request = &search->request;
    g_hash_table_steal(pool->by_id, &request->id);
    if (search->result.move == MOVE_NONE && !request->review) {
        /* It got no place in the queue, or no thread. */
        Rng rng = rng_from_seed(request->seed);
        search->result.move = instant_move(LEVEL_MEDIUM, &request->board, NULL, &rng);
        search->result.is_hurried = TRUE;
    }
    request->done(request->data, &search->result);
    return G_SOURCE_CONTINUE;
}

static SearchPool *pool_new(guint max_workers, int niceness, GMainContext *context)
{
    static const GSourceFuncs funcs = {.dispatch = answer};
    SearchPool *pool = (SearchPool *)g_source_new((GSourceFuncs *)&funcs, sizeof(SearchPool));
    pool->max_workers = max_workers;
    pool->niceness = niceness;
    pool->workers = g_ptr_array_new_with_free_func(g_free);
    pool->by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_stopped, NULL);
    g_source_attach(&pool->source, context);
    return pool;
}

SearchPool *search_pool_new_for_house(void)
{
    guint spare_cores = MAX(g_get_num_processors(), 2) - 1;
    return pool_new(spare_cores, HOUSE_NICENESS, g_main_context_get_thread_default());
}

SearchPool *search_pool_new_for_bots(void)
{
    return pool_new(LIMIT_ARENA_JOBS, 0, g_main_context_get_thread_default());
}

SearchPool *search_pool_new_for_reviews(GMainContext *context)
{
    return pool_new(1, REVIEW_NICENESS, context);
}

void search_pool_free(SearchPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = TRUE;
    for (guint i = 0; i < pool->workers->len; i++)
        g_atomic_int_set(&((SearchWorker *)pool->workers->pdata[i])->is_cancelled, TRUE);
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (guint i = 0; i < pool->workers->len; i++)
        pthread_join(((SearchWorker *)pool->workers->pdata[i])->thread, NULL);

    g_hash_table_unref(pool->by_id);
    g_ptr_array_unref(pool->workers);
    pthread_cond_destroy(&pool->has_stopped);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    g_source_destroy(&pool->source);
    g_source_unref(&pool->source);
}

void search_pool_submit(SearchPool *pool, const SearchRequest *request)
{
    search_pool_cancel(pool, request->id);
    QueuedSearch *search = g_new(QueuedSearch, 1);
    *search = (QueuedSearch){
        .ticket = {.client = request->client,
                   .due_us = g_get_monotonic_time() + MAX(request->budget_ms, 0) * 1000},
        .request = *request,
        .result = {.id = request->id, .ply = request->board.n_moves, .move = MOVE_NONE}};
    g_hash_table_insert(pool->by_id, &search->request.id, search);

    pthread_mutex_lock(&pool->lock);
    gboolean has_worker = add_worker_if_needed(pool);
    if (!has_worker && request->searcher)
        g_error("cannot start a thread for a bot's search");
    if (has_worker && search_queue_add(&pool->waiting, &search->ticket))
        pthread_cond_signal(&pool->has_work);
    else
        finish(pool, search);
    pthread_mutex_unlock(&pool->lock);
}

/* Called with the lock. Waits one slice of the search, if the caller must have a loan back. */
static void stop_worker(SearchWorker *worker, const SearchRequest *request)
{
    g_atomic_int_set(&worker->is_cancelled, TRUE);
    guint64 n_finished = worker->n_finished;
    while ((request->searcher || request->review) && worker->n_finished == n_finished)
        pthread_cond_wait(&worker->pool->has_stopped, &worker->pool->lock);
}

void search_pool_cancel(SearchPool *pool, guint64 id)
{
    QueuedSearch *search = g_hash_table_lookup(pool->by_id, &id);
    if (!search)
        return;
    pthread_mutex_lock(&pool->lock);
    if (search->worker)
        stop_worker(search->worker, &search->request);
    else if (search->finished_link.data)
        g_queue_unlink(&pool->finished, &search->finished_link);
    else
        search_queue_remove(&pool->waiting, &search->ticket);
    pthread_mutex_unlock(&pool->lock);
    g_hash_table_remove(pool->by_id, &id);
}

guint search_pool_count(const SearchPool *pool)
{
    return g_hash_table_size(pool->by_id);
}
