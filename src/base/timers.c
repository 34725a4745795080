#include "base/timers.h"

struct Timers {
    GPtrArray *heap; /* A binary heap from index 1, earliest first. */
    gint64 now_ms;
    guint32 next_order;
};

Timers *timers_new(void)
{
    Timers *timers = g_new0(Timers, 1);
    timers->heap = g_ptr_array_new();
    g_ptr_array_add(timers->heap, NULL);
    return timers;
}

void timers_free(Timers *timers)
{
    g_assert(timers->heap->len == 1);
    g_ptr_array_unref(timers->heap);
    g_free(timers);
}

static Timer *at(const Timers *timers, guint slot)
{
    return timers->heap->pdata[slot];
}

static gboolean is_before(const Timer *a, const Timer *b)
{
    /* By the difference, since the count wraps round. */
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : (gint32)(a->order - b->order) < 0;
}

static void place(Timer *timer, guint slot)
{
    timer->timers->heap->pdata[slot] = timer;
    timer->slot = slot;
}

static void restore_heap_order(Timer *timer)
{
    Timers *timers = timer->timers;
    guint slot = timer->slot;
    for (; slot > 1 && is_before(timer, at(timers, slot / 2)); slot /= 2)
        place(at(timers, slot / 2), slot);
    for (guint child = slot * 2; child < timers->heap->len; slot = child, child *= 2) {
        if (child + 1 < timers->heap->len && is_before(at(timers, child + 1), at(timers, child)))
            child++;
        if (!is_before(at(timers, child), timer))
            break;
        place(at(timers, child), slot);
    }
    place(timer, slot);
}

gint64 timers_now_ms(const Timers *timers)
{
    return timers->now_ms;
}

gint64 timers_next_due_ms(const Timers *timers)
{
    return timers->heap->len > 1 ? at(timers, 1)->due_ms : TIME_NEVER;
}

void timers_set_now(Timers *timers, gint64 now_ms)
{
    g_assert(now_ms >= timers->now_ms);
    timers->now_ms = now_ms;
}

void timers_fire_due(Timers *timers)
{
    while (timers_next_due_ms(timers) <= timers->now_ms) {
        Timer *timer = at(timers, 1);
        timer_stop(timer);
        timer->fire(timer->data);
    }
}

void timers_pass(Timers *timers, gint64 duration_ms)
{
    gint64 end_ms = timers->now_ms + duration_ms;
    while (timers_next_due_ms(timers) <= end_ms) {
        timers->now_ms = MAX(timers->now_ms, timers_next_due_ms(timers));
        timers_fire_due(timers);
    }
    timers->now_ms = end_ms;
}

void timer_init(Timer *timer, Timers *timers, TimerFunc fire, void *data)
{
    *timer = (Timer){.timers = timers, .fire = fire, .data = data};
}

void timer_start(Timer *timer, gint64 delay_ms)
{
    Timers *timers = timer->timers;
    timer->due_ms = timers->now_ms + MAX(delay_ms, 0);
    timer->order = timers->next_order++;
    if (!timer->slot) {
        timer->slot = timers->heap->len;
        g_ptr_array_add(timers->heap, timer);
    }
    restore_heap_order(timer);
}

void timer_stop(Timer *timer)
{
    if (!timer->slot)
        return;
    GPtrArray *heap = timer->timers->heap;
    Timer *last = g_ptr_array_steal_index_fast(heap, heap->len - 1);
    if (last != timer) {
        last->slot = timer->slot;
        restore_heap_order(last);
    }
    timer->slot = 0;
}

gboolean timer_is_running(const Timer *timer)
{
    return timer->slot != 0;
}
