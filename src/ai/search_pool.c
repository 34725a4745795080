#include "ai/search_pool.h"

#include "ai/instant.h"
#include "base/limits.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#define HOUSE_NICENESS 10
#define STOPPING_US 100000
#define DUE_AT_ONCE 0
#define DUE_WHEN_FINISHED G_MAXINT64

typedef struct SearchWorker SearchWorker;

typedef struct {
    SearchRequest request;
    gint64 stop_at_us;
    gint64 due_us;        /* When it is answered, finished or not. */
    Move move;            /* The best so far, or MOVE_NONE. */
    SearchWorker *worker; /* NULL while it waits. */
    GList link;
} QueuedSearch;

struct SearchWorker {
    SearchPool *pool;
    pthread_t thread;
    Searcher *own_searcher;
    Searcher *busy_searcher; /* Its own or a borrowed one; NULL between searches. */
    QueuedSearch *search;    /* Taken away to stop it. */
    gint64 started_us;
};

/* The searches belong to the game loop; a worker only borrows one. Low-priority threads can starve
 * on a busy machine, so the loop also keeps the deadlines, and answers with what there is. */
struct SearchPool {
    GSource source;
    SearchDoneFunc done;
    void *data;
    GHashTable *by_id;
    guint max_workers;
    int niceness;

    /* Guards what follows, and the searches. ThreadSanitizer misreads GMutex. */
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t has_stopped;
    GPtrArray *workers;
    GQueue searches; /* Soonest due first. */
    gboolean is_closing;
};

static void schedule(SearchPool *pool)
{
    const QueuedSearch *soonest = g_queue_peek_head(&pool->searches);
    gboolean has_deadline = soonest && soonest->due_us != DUE_WHEN_FINISHED;
    g_source_set_ready_time(&pool->source, has_deadline ? soonest->due_us : -1);
}

static void enqueue(SearchPool *pool, QueuedSearch *search)
{
    GList *before = search->due_us == DUE_AT_ONCE ? NULL : pool->searches.tail;
    while (before && ((QueuedSearch *)before->data)->due_us > search->due_us)
        before = before->prev;
    g_queue_insert_after_link(&pool->searches, before, &search->link);
    schedule(pool);
}

static QueuedSearch *first_waiting(const SearchPool *pool)
{
    for (GList *link = pool->searches.head; link; link = link->next) {
        QueuedSearch *search = link->data;
        if (!search->worker && search->due_us != DUE_AT_ONCE)
            return search;
    }
    return NULL;
}

/* A search takes its share of the time up to its deadline, or up to that of the next in line. */
static gboolean has_had_its_share(const SearchWorker *worker)
{
    const SearchPool *pool = worker->pool;
    const QueuedSearch *next = first_waiting(pool);
    if (!next)
        return FALSE;
    gint64 span_us = MIN(worker->search->stop_at_us, next->stop_at_us) - worker->started_us;
    gint64 used_us = g_get_monotonic_time() - worker->started_us;
    return used_us * pool->searches.length >= span_us * pool->workers->len;
}

static gboolean should_stop(void *data)
{
    SearchWorker *worker = data;
    pthread_mutex_lock(&worker->pool->lock);
    QueuedSearch *search = worker->search;
    gboolean stop = !search || g_get_monotonic_time() >= search->stop_at_us ||
                    (!search->request.searcher && has_had_its_share(worker));
    pthread_mutex_unlock(&worker->pool->lock);
    return stop;
}

/* Called with the lock, which it lets go while it searches. */
static void run_search(SearchWorker *worker, QueuedSearch *search)
{
    SearchPool *pool = worker->pool;
    Board board = search->request.board;
    guint64 seed = search->request.seed;
    search->worker = worker;
    worker->search = search;
    worker->busy_searcher = search->request.searcher ?: worker->own_searcher;
    worker->started_us = g_get_monotonic_time();

    pthread_mutex_unlock(&pool->lock);
    Move move = searcher_choose(worker->busy_searcher, &board, seed, should_stop, worker);
    pthread_mutex_lock(&pool->lock);

    worker->busy_searcher = NULL;
    pthread_cond_broadcast(&pool->has_stopped);
    if (!g_steal_pointer(&worker->search))
        return;
    g_queue_unlink(&pool->searches, &search->link);
    search->worker = NULL;
    search->move = move;
    search->due_us = DUE_AT_ONCE;
    enqueue(pool, search);
}

/* Called with the lock. The tree is kept for the next move, but not by a server gone quiet. */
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
    pthread_setname_np(pthread_self(), "search");
    worker->own_searcher = searcher_new((Strategy){.level = LEVEL_BEST});

    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        QueuedSearch *search = first_waiting(pool);
        if (search)
            run_search(worker, search);
        else
            wait_for_work(worker);
    }
    pthread_mutex_unlock(&pool->lock);
    searcher_free(worker->own_searcher);
    return NULL;
}

/* Called with the lock. Should no thread start, deadlines still get the house's moves made. */
static void add_worker_if_needed(SearchPool *pool, const QueuedSearch *search)
{
    if (pool->workers->len >= MIN(pool->max_workers, pool->searches.length))
        return;
    g_autofree SearchWorker *worker = g_new0(SearchWorker, 1);
    worker->pool = pool;
    int failure = pthread_create(&worker->thread, NULL, work, worker);
    if (!failure)
        g_ptr_array_add(pool->workers, g_steal_pointer(&worker));
    else if (search->due_us == DUE_WHEN_FINISHED)
        g_error("cannot start a thread for a bot's search: %s", g_strerror(failure));
}

/* Called with the lock. The caller frees the search. */
static void withdraw(SearchPool *pool, QueuedSearch *search)
{
    if (search->worker)
        search->worker->search = NULL;
    g_queue_unlink(&pool->searches, &search->link);
    g_hash_table_steal(pool->by_id, &search->request.id);
}

static QueuedSearch *take_due_search(SearchPool *pool, gint64 now_us)
{
    pthread_mutex_lock(&pool->lock);
    QueuedSearch *search = g_queue_peek_head(&pool->searches);
    gboolean is_due = search && search->due_us <= now_us;
    if (is_due)
        withdraw(pool, search);
    schedule(pool);
    pthread_mutex_unlock(&pool->lock);
    return is_due ? search : NULL;
}

/* One answer a turn of the loop, so that a burst of them holds up nobody else. */
static gboolean answer(GSource *source, GSourceFunc callback, void *data)
{
    SearchPool *pool = (SearchPool *)source;
    g_autofree QueuedSearch *search = take_due_search(pool, g_source_get_time(source));
    if (!search)
        return G_SOURCE_CONTINUE;
    const SearchRequest *request = &search->request;
    Rng rng = rng_from_seed(request->seed);
    if (search->move == MOVE_NONE)
        search->move = instant_move(LEVEL_EASY, &request->board, NULL, &rng);
    request->done(request->data, request->id, request->board.n_moves, search->move);
    return G_SOURCE_CONTINUE;
}

static SearchPool *pool_new(guint max_workers, int niceness)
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
    g_source_attach(&pool->source, g_main_context_get_thread_default());
    return pool;
}

SearchPool *search_pool_new(SearchDoneFunc done, void *data)
{
    guint spare_cores = g_get_num_processors() - 1;
    SearchPool *pool = pool_new(CLAMP(spare_cores, 1, LIMIT_SEARCH_THREADS), HOUSE_NICENESS);
    pool->done = done;
    pool->data = data;
    return pool;
}

SearchPool *search_pool_new_for_bots(void)
{
    return pool_new(LIMIT_ARENA_JOBS, 0);
}

void search_pool_free(SearchPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = TRUE;
    for (guint i = 0; i < pool->workers->len; i++)
        ((SearchWorker *)pool->workers->pdata[i])->search = NULL;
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
    *search = (QueuedSearch){.request = *request, .move = MOVE_NONE, .link.data = search};
    search->stop_at_us = g_get_monotonic_time() + MAX(request->budget_ms, 0) * 1000;
    search->due_us = request->searcher ? DUE_WHEN_FINISHED : search->stop_at_us + STOPPING_US;
    g_hash_table_insert(pool->by_id, &search->request.id, search);

    pthread_mutex_lock(&pool->lock);
    if (pool->searches.length >= LIMIT_QUEUED_SEARCHES)
        search->due_us = DUE_AT_ONCE;
    enqueue(pool, search);
    add_worker_if_needed(pool, search);
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
}

void search_pool_start(SearchPool *pool, guint64 match_id, const Board *board, gint64 budget_ms,
                       guint64 seed)
{
    search_pool_submit(pool, &(SearchRequest){.id = match_id,
                                              .board = *board,
                                              .budget_ms = budget_ms,
                                              .seed = seed,
                                              .done = pool->done,
                                              .data = pool->data});
}

void search_pool_cancel(SearchPool *pool, guint64 id)
{
    g_autofree QueuedSearch *search = g_hash_table_lookup(pool->by_id, &id);
    if (!search)
        return;
    pthread_mutex_lock(&pool->lock);
    withdraw(pool, search);
    /* Waits one slice of the search at most, so that the caller has its searcher back. */
    const Searcher *borrowed = search->request.searcher;
    while (borrowed && search->worker && search->worker->busy_searcher == borrowed)
        pthread_cond_wait(&pool->has_stopped, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
