#include "ai/search_pool.h"

#include "ai/quick.h"
#include "ai/strategy.h"
#include "base/limits.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#define NICENESS 10

typedef struct Worker Worker;

typedef struct {
    guint64 match_id;
    Board board;
    guint64 seed;
    gint64 due_us;  /* When it is answered, finished or not; 0 once it has finished. */
    Move move;      /* The best so far, or MOVE_NONE. */
    Worker *worker; /* NULL while it waits. */
    GList link;
} Search;

struct Worker {
    SearchPool *pool;
    pthread_t thread;
    Thinker *thinker;
    Search *search; /* Taken away to stop it. */
    gint64 started_us;
};

/* The searches belong to the game loop; a worker only borrows one. Low-priority threads can starve
 * on a busy machine, so the loop also keeps the deadlines, and answers with what there is. */
struct SearchPool {
    GSource source;
    SearchDoneFunc done;
    void *data;
    GHashTable *by_match;
    guint n_workers;
    Worker workers[LIMIT_SEARCH_THREADS];

    pthread_mutex_t
        lock; /* Of what follows, and of the searches. ThreadSanitizer misreads GMutex. */
    pthread_cond_t has_work;
    GQueue searches; /* Soonest due first. */
    gboolean is_closing;
};

static void schedule(SearchPool *pool)
{
    const Search *soonest = g_queue_peek_head(&pool->searches);
    g_source_set_ready_time(&pool->source, soonest ? soonest->due_us : -1);
}

static void enqueue(SearchPool *pool, Search *search)
{
    GList *before = search->due_us ? pool->searches.tail : NULL;
    while (before && ((Search *)before->data)->due_us > search->due_us)
        before = before->prev;
    g_queue_insert_after_link(&pool->searches, before, &search->link);
    schedule(pool);
}

static Search *first_waiting(const SearchPool *pool)
{
    for (GList *link = pool->searches.head; link; link = link->next) {
        Search *search = link->data;
        if (!search->worker && search->due_us)
            return search;
    }
    return NULL;
}

/* A search takes its share of the time up to its own deadline, or up to that of the next in line.
 */
static gboolean has_had_its_share(const Worker *worker)
{
    const SearchPool *pool = worker->pool;
    const Search *next = first_waiting(pool);
    if (!next)
        return FALSE;
    gint64 span_us = MIN(worker->search->due_us, next->due_us) - worker->started_us;
    gint64 used_us = g_get_monotonic_time() - worker->started_us;
    return used_us * pool->searches.length >= span_us * pool->n_workers;
}

static gboolean should_stop(void *data)
{
    Worker *worker = data;
    Move favourite = thinker_favourite(worker->thinker);
    pthread_mutex_lock(&worker->pool->lock);
    if (worker->search)
        worker->search->move = favourite;
    gboolean stop = !worker->search || g_get_monotonic_time() >= worker->search->due_us ||
                    has_had_its_share(worker);
    pthread_mutex_unlock(&worker->pool->lock);
    return stop;
}

/* Called with the lock, which it lets go while it thinks. */
static void run_search(Worker *worker, Search *search)
{
    SearchPool *pool = worker->pool;
    Board board = search->board;
    guint64 seed = search->seed;
    search->worker = worker;
    worker->search = search;
    worker->started_us = g_get_monotonic_time();

    pthread_mutex_unlock(&pool->lock);
    Move move = thinker_choose(worker->thinker, &board, seed, should_stop, worker);
    pthread_mutex_lock(&pool->lock);

    if (!g_steal_pointer(&worker->search))
        return;
    g_queue_unlink(&pool->searches, &search->link);
    search->worker = NULL;
    search->move = move;
    search->due_us = 0;
    enqueue(pool, search);
}

/* Called with the lock. The tree is kept for the next move, but not by a server gone quiet. */
static void wait_for_work(Worker *worker)
{
    SearchPool *pool = worker->pool;
    struct timespec until = {.tv_sec = time(NULL) + LIMIT_IDLE_TREE_MS / 1000};
    if (pthread_cond_timedwait(&pool->has_work, &pool->lock, &until) == 0)
        return;
    pthread_mutex_unlock(&pool->lock);
    thinker_forget(worker->thinker);
    pthread_mutex_lock(&pool->lock);
}

static void *work(void *data)
{
    Worker *worker = data;
    SearchPool *pool = worker->pool;
    /* On Linux each thread has its own niceness. A refusal costs only some latency. */
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    pthread_setname_np(pthread_self(), "search");
    worker->thinker = thinker_new((Strategy){.level = LEVEL_BEST});

    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        Search *search = first_waiting(pool);
        if (search)
            run_search(worker, search);
        else
            wait_for_work(worker);
    }
    pthread_mutex_unlock(&pool->lock);
    thinker_free(worker->thinker);
    return NULL;
}

/* Called with the lock. One core is left to the game loop. Should no thread start, the deadlines
 * still get every search answered. */
static void add_worker_if_needed(SearchPool *pool)
{
    guint most = CLAMP(g_get_num_processors() - 1, 1, LIMIT_SEARCH_THREADS);
    if (pool->n_workers >= MIN(most, pool->searches.length))
        return;
    Worker *worker = &pool->workers[pool->n_workers];
    worker->pool = pool;
    if (pthread_create(&worker->thread, NULL, work, worker) == 0)
        pool->n_workers++;
}

/* Called with the lock. The caller frees the search. */
static void withdraw(SearchPool *pool, Search *search)
{
    if (search->worker)
        search->worker->search = NULL;
    g_queue_unlink(&pool->searches, &search->link);
    g_hash_table_steal(pool->by_match, &search->match_id);
}

static Search *take_due_search(SearchPool *pool, gint64 now_us)
{
    pthread_mutex_lock(&pool->lock);
    Search *search = g_queue_peek_head(&pool->searches);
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
    g_autofree Search *search = take_due_search(pool, g_source_get_time(source));
    if (!search)
        return G_SOURCE_CONTINUE;
    Rng rng = rng_from_seed(search->seed);
    if (search->move == MOVE_NONE)
        search->move = quick_choose(LEVEL_EASY, &search->board, NULL, &rng);
    pool->done(pool->data, search->match_id, search->board.n_moves, search->move);
    return G_SOURCE_CONTINUE;
}

SearchPool *search_pool_new(SearchDoneFunc done, void *data)
{
    static const GSourceFuncs funcs = {.dispatch = answer};
    SearchPool *pool = (SearchPool *)g_source_new((GSourceFuncs *)&funcs, sizeof(SearchPool));
    pool->done = done;
    pool->data = data;
    pool->by_match = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    g_source_attach(&pool->source, g_main_context_get_thread_default());
    return pool;
}

void search_pool_free(SearchPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = TRUE;
    for (guint i = 0; i < pool->n_workers; i++)
        pool->workers[i].search = NULL;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (guint i = 0; i < pool->n_workers; i++)
        pthread_join(pool->workers[i].thread, NULL);

    g_hash_table_unref(pool->by_match);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    g_source_destroy(&pool->source);
    g_source_unref(&pool->source);
}

void search_pool_start(SearchPool *pool, guint64 match_id, const Board *board, gint64 budget_ms,
                       guint64 seed)
{
    search_pool_cancel(pool, match_id);
    Search *search = g_new(Search, 1);
    *search = (Search){.match_id = match_id,
                       .board = *board,
                       .seed = seed,
                       .move = MOVE_NONE,
                       .link.data = search};
    g_hash_table_insert(pool->by_match, &search->match_id, search);

    pthread_mutex_lock(&pool->lock);
    if (pool->searches.length < LIMIT_QUEUED_SEARCHES)
        search->due_us = g_get_monotonic_time() + MAX(budget_ms, 0) * G_TIME_SPAN_MILLISECOND;
    enqueue(pool, search);
    add_worker_if_needed(pool);
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
}

void search_pool_cancel(SearchPool *pool, guint64 match_id)
{
    g_autofree Search *search = g_hash_table_lookup(pool->by_match, &match_id);
    if (!search)
        return;
    pthread_mutex_lock(&pool->lock);
    withdraw(pool, search);
    pthread_mutex_unlock(&pool->lock);
}
