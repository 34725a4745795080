#include "bots/arena/workers/pool_private.h"

#include "base/error.h"
#include "bots/player/bot_protocol.h"

#define WAIT_NOTICE_MS (10 * SECOND_MS)

void pool_notice(WorkerPool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pool->observer->notice(pool->data, line);
}

static void tell_failure(WorkerPool *pool)
{
    if (pool->is_open && !pool->is_closing)
        pool->observer->failed(pool->data, pool->failure);
}

static void job_free(void *data)
{
    Job *job = data;
    match_clear(&job->opening);
    g_free(job);
}

/* One more loss would end the run, so it must be clear whose fault that is. */
static gboolean is_suspect(const Job *job)
{
    return job->n_losses >= LIMIT_WORKER_MATCH_LOSSES - 1;
}

static gboolean is_proven(const Remote *remote)
{
    return remote->n_fruitless == 0;
}

/* The least busy worker with a free job, or NULL. */
static Remote *find_room(const WorkerPool *pool)
{
    Remote *best = NULL;
    for (Remote *remote = pool->remotes; remote < pool->remotes + pool->n_remotes; remote++) {
        if (remote_is_ready(remote) && !remote->plays_alone &&
            remote->n_jobs < (best ? best->n_jobs : pool->options->jobs))
            best = remote;
    }
    return best;
}

/* An idle worker, or NULL. If any is proven, it is one of those. */
static Remote *find_room_for_suspect(const WorkerPool *pool)
{
    Remote *unproven = NULL;
    gboolean is_any_proven = FALSE;
    for (Remote *remote = pool->remotes; remote < pool->remotes + pool->n_remotes; remote++) {
        if (!remote_is_ready(remote))
            continue;
        if (remote->n_jobs == 0 && is_proven(remote))
            return remote;
        is_any_proven |= is_proven(remote);
        if (remote->n_jobs == 0)
            unproven = remote;
    }
    return is_any_proven ? NULL : unproven;
}

void pool_share_out(WorkerPool *pool)
{
    if (!pool->is_open || pool->is_closing || pool->failure)
        return;
    for (Job *job; (job = g_queue_peek_head(&pool->replays));) {
        Remote *remote = is_suspect(job) ? find_room_for_suspect(pool) : find_room(pool);
        if (!remote)
            return;
        remote->plays_alone = is_suspect(job);
        remote_play(remote, g_queue_pop_head(&pool->replays));
    }
    pool->observer->has_room(pool->data);
}

gboolean worker_pool_has_room(const WorkerPool *pool)
{
    return !pool->failure && pool->replays.length == 0 && find_room(pool);
}

void worker_pool_start(WorkerPool *pool, const ScheduledMatch *scheduled, Match *match)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.scheduled = *scheduled, .match = match, .opening = match_duplicate(match)};
    remote_play(find_room(pool), job);
}

static void take_back(WorkerPool *pool, Job *job)
{
    job->n_losses++;
    match_clear(job->match);
    *job->match = match_duplicate(&job->opening);
    g_queue_push_tail(&pool->replays, job);
    pool->observer->restarted(pool->data, job->match);
}

static char *describe_losses(const Job *job)
{
    return g_strdup_printf("match %" G_GUINT64_FORMAT
                           ", %s against %s, has had its worker fail %u times",
                           job->scheduled.number + 1, job->match->names[SEAT_FIRST],
                           job->match->names[SEAT_SECOND], job->n_losses);
}

/* Returns whether the loss ends the run. `suspect` was being played alone, or is NULL. */
static gboolean judge_loss(WorkerPool *pool, const Remote *remote, const Job *suspect,
                           const char *why)
{
    g_autofree char *losses = suspect ? describe_losses(suspect) : NULL;
    if (suspect && is_proven(remote))
        fail(&pool->failure,
             "%s, so one of its bots may use up a machine's memory or time. The last time, %s",
             losses, why);
    else if (pool->n_given_up == pool->n_remotes)
        fail(&pool->failure, "no worker is left: %s%s%s", losses ?: "",
             losses ? ". The last time, " : "", why);
    return pool->failure != NULL;
}

void pool_lose(WorkerPool *pool, Remote *remote, const char *why)
{
    guint n_matches = remote->n_jobs;
    const Job *suspect = NULL;
    for (guint i = 0; i < LIMIT_ARENA_JOBS; i++) {
        Job *job = g_steal_pointer(&remote->jobs[i]);
        if (job && remote->plays_alone)
            suspect = job;
        if (job)
            take_back(pool, job);
    }
    remote->n_jobs = 0;
    remote->plays_alone = FALSE;
    pool->n_given_up += remote->is_given_up;
    if (pool->failure)
        return;
    if (judge_loss(pool, remote, suspect, why)) {
        tell_failure(pool);
        return;
    }
    g_autofree char *replays = g_strdup_printf(", and %u match%s will be played again", n_matches,
                                               n_matches == 1 ? "" : "es");
    pool_notice(pool, "%s; %s%s", why,
                remote->is_given_up ? "the run goes on without it" : "it is started again",
                n_matches ? replays : "");
    pool_share_out(pool);
}

void pool_log(WorkerPool *pool, const LogPiece *piece)
{
    StderrLog *log = g_hash_table_lookup(pool->logs, piece->name);
    if (log)
        stderr_log_add_piece(log, piece);
}

static gboolean open_logs(WorkerPool *pool, GError **error)
{
    const ArenaOptions *options = pool->options;
    for (guint i = 0; options->log_dir && i < options->schedule.n_bots; i++) {
        const Entrant *bot = &options->schedule.bots[i];
        const char *command = NULL;
        if (!bot_protocol_find(bot->strategy, &command))
            continue;
        StderrLog *log = stderr_log_new(options->log_dir, bot->name, error);
        if (!log)
            return FALSE;
        g_hash_table_insert(pool->logs, g_strdup(bot->name), log);
    }
    return TRUE;
}

static guint count_ready(const WorkerPool *pool)
{
    guint count = 0;
    for (guint i = 0; i < pool->n_remotes; i++)
        count += remote_is_ready(&pool->remotes[i]);
    return count;
}

/* A queue may be long, so there is no limit on the wait. */
static void on_long_wait(void *data)
{
    WorkerPool *pool = data;
    guint n_ready = count_ready(pool);
    if (n_ready + pool->n_given_up < pool->n_remotes)
        pool_notice(pool, "%u of %u workers have started so far; the others are waited for",
                    n_ready, pool->n_remotes);
}

static gboolean await_first_worker(WorkerPool *pool, GError **error)
{
    pool->n_remotes = (guint)pool->options->workers;
    for (guint i = 0; i < pool->n_remotes; i++)
        remote_init(&pool->remotes[i], pool, i + 1);
    timer_start(&pool->wait_timer, WAIT_NOTICE_MS);
    while (!pool->failure && count_ready(pool) == 0)
        g_main_context_iteration(NULL, TRUE);
    pool->is_open = !pool->failure;
    return pool->is_open || fail(error, "%s", pool->failure->message);
}

WorkerPool *worker_pool_new(Reactor *reactor, const ArenaOptions *options,
                            const WorkerPoolObserver *observer, void *data, GError **error)
{
    WorkerPool *pool = g_new(WorkerPool, 1);
    *pool = (WorkerPool){
        .reactor = reactor,
        .options = options,
        .observer = observer,
        .data = data,
        .program = g_file_read_link("/proc/self/exe", error),
        .remotes = g_new0(Remote, options->workers),
        .directory = g_get_current_dir(),
        .logs =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)stderr_log_free),
    };
    timer_init(&pool->wait_timer, reactor_timers(reactor), on_long_wait, pool);
    if (pool->program && open_logs(pool, error) && await_first_worker(pool, error))
        return pool;
    worker_pool_free(pool);
    return NULL;
}

/* Bots get their moment to exit and to finish their logs, on all workers at once. */
static void end_launches(WorkerPool *pool)
{
    Remote *end = pool->remotes + pool->n_remotes;
    for (Remote *remote = pool->remotes; remote < end; remote++) {
        if (remote_is_ready(remote))
            launch_close_input(remote->launch);
        else if (remote->launch)
            launch_stop(remote->launch);
    }
    gint64 until_us = g_get_monotonic_time() + LIMIT_WORKER_EXIT_MS * 1000;
    for (Remote *remote = pool->remotes; remote < end; remote++) {
        if (remote->launch) {
            launch_drain(remote->launch, until_us);
            launch_stop(remote->launch);
        }
    }
}

void worker_pool_free(WorkerPool *pool)
{
    pool->is_closing = TRUE;
    end_launches(pool);
    for (guint i = 0; i < pool->n_remotes; i++) {
        Remote *remote = &pool->remotes[i];
        g_clear_pointer(&remote->launch, launch_free);
        timer_stop(&remote->timer);
        worker_reader_clear(&remote->reader);
        for (guint job = 0; job < LIMIT_ARENA_JOBS; job++)
            g_clear_pointer(&remote->jobs[job], job_free);
    }
    timer_stop(&pool->wait_timer);
    g_queue_clear_full(&pool->replays, job_free);
    g_hash_table_unref(pool->logs);
    g_clear_error(&pool->failure);
    g_free(pool->remotes);
    g_free(pool->directory);
    g_free(pool->program);
    g_free(pool);
}
