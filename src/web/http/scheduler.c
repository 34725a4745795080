#include "web/http/scheduler.h"

#include "base/limits.h"

#include <time.h>

struct Lane {
    char *name;
    GQueue jobs; /* Never empty. */
    GList link;
};

struct Scheduler {
    Reactor *reactor;
    IsBusyFunc is_busy;
    void *data;
    GHashTable *lanes; /* By name. */
    GQueue turns;      /* The lanes, in the order that they are served. */
    Timer next_slice;
    gint64 slice_cpu_us; /* When this turn's slice began, if it is to be paid for; else 0. */
    gint64 paid_at_us;   /* When the work so far will have been paid for by resting. */
};

static gint64 thread_cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

void scheduler_cancel(Scheduler *scheduler, Job *job)
{
    Lane *lane = g_steal_pointer(&job->lane);
    if (!lane)
        return;
    g_queue_unlink(&lane->jobs, &job->link);
    if (lane->jobs.length > 0)
        return;
    g_queue_unlink(&scheduler->turns, &lane->link);
    g_hash_table_remove(scheduler->lanes, lane->name);
    g_free(lane);
}

void scheduler_add(Scheduler *scheduler, const char *lane_name, Job *job)
{
    if (job->lane)
        return;
    Lane *lane = g_hash_table_lookup(scheduler->lanes, lane_name);
    if (!lane) {
        lane = g_new(Lane, 1);
        *lane = (Lane){.name = g_strdup(lane_name), .link.data = lane};
        g_hash_table_insert(scheduler->lanes, lane->name, lane);
        g_queue_push_tail_link(&scheduler->turns, &lane->link);
    }
    if (!timer_is_running(&scheduler->next_slice))
        reactor_wake(scheduler->reactor);
    job->lane = lane;
    job->link.data = job;
    g_queue_push_tail_link(&lane->jobs, &job->link);
}

static void run_slice(void *data)
{
    Scheduler *scheduler = data;
    if (scheduler->is_busy && scheduler->is_busy(scheduler->data))
        scheduler->slice_cpu_us = thread_cpu_us();
    gint64 until_us = g_get_monotonic_time() + LIMIT_HTTP_SLICE_US;
    for (int i = 0; i < LIMIT_HTTP_SLICE_JOBS && scheduler->turns.length > 0; i++) {
        GList *turn = g_queue_pop_head_link(&scheduler->turns);
        g_queue_push_tail_link(&scheduler->turns, turn);
        Job *job = g_queue_peek_head(&((Lane *)turn->data)->jobs);
        scheduler_cancel(scheduler, job);
        job->run(job->data);
        if (g_get_monotonic_time() >= until_us)
            break;
    }
}

static gint64 rest_for_us(gint64 work_us)
{
    return work_us * 100 / LIMIT_HTTP_BUSY_PERCENT;
}

/* A slice is paid for only here, because its writes happen at the end of the turn. */
static void on_turn_ended(void *data, gint64 busy_us)
{
    Scheduler *scheduler = data;
    gint64 now_us = g_get_monotonic_time();
    if (scheduler->slice_cpu_us) {
        gint64 work_us = thread_cpu_us() - scheduler->slice_cpu_us;
        scheduler->paid_at_us = MAX(scheduler->paid_at_us, now_us) + rest_for_us(work_us);
        scheduler->slice_cpu_us = 0;
    }
    gint64 rest_us = scheduler->paid_at_us - now_us - rest_for_us(LIMIT_HTTP_BURST_MS * 1000);
    if (scheduler->turns.length > 0 && !timer_is_running(&scheduler->next_slice))
        timer_start(&scheduler->next_slice, MAX(rest_us, 0) / 1000);
}

Scheduler *scheduler_new(Reactor *reactor, IsBusyFunc is_busy, void *data)
{
    Scheduler *scheduler = g_new(Scheduler, 1);
    *scheduler = (Scheduler){.reactor = reactor,
                             .is_busy = is_busy,
                             .data = data,
                             .lanes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    timer_init(&scheduler->next_slice, reactor_timers(reactor), run_slice, scheduler);
    reactor_on_turn(reactor, on_turn_ended, scheduler);
    return scheduler;
}

void scheduler_free(Scheduler *scheduler)
{
    g_assert(scheduler->turns.length == 0);
    reactor_on_turn(scheduler->reactor, NULL, NULL);
    timer_stop(&scheduler->next_slice);
    g_hash_table_unref(scheduler->lanes);
    g_free(scheduler);
}
