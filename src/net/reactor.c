#include "net/reactor.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

struct Reactor {
    GSource source;
    int epoll_fd;
    gpointer epoll_tag;
    GArray *events; /* Room for every watch, so that one wait reports all that is ready. */
    guint n_watches;
    Timers *timers;
    gint64 clock_read_at_us;
    gint64 clock_us;
    GPtrArray *to_flush;
    GPtrArray *released;
    GPtrArray *spare_buffers; /* GString. */
    gboolean is_woken;
    ReactorTurnFunc on_turn;
    void *turn_data;
};

/* While a timer runs we never sleep longer than LIMIT_SLEEP_MS, so a much longer step means that
 * the process was stopped or starved. */
static void advance_clock(Reactor *reactor)
{
    gint64 now_us = g_get_monotonic_time();
    reactor->clock_us += MIN(now_us - reactor->clock_read_at_us, LIMIT_STALL_CHARGE_MS * 1000);
    reactor->clock_read_at_us = now_us;
    timers_set_now(reactor->timers, reactor->clock_us / 1000);
}

static gint64 ms_until_work(const Reactor *reactor)
{
    if (reactor->is_woken || reactor->to_flush->len > 0 || reactor->released->len > 0)
        return 0;
    gint64 due_ms = timers_next_due_ms(reactor->timers);
    return due_ms == TIME_NEVER ? -1 : MAX(due_ms - timers_now_ms(reactor->timers), 0);
}

static gboolean prepare(GSource *source, gint *timeout)
{
    Reactor *reactor = (Reactor *)source;
    advance_clock(reactor);
    *timeout = (gint)MIN(ms_until_work(reactor), LIMIT_SLEEP_MS);
    /* Never "ready" yet: check() must run, to set the clock for the other sources too. */
    return FALSE;
}

static gboolean check(GSource *source)
{
    Reactor *reactor = (Reactor *)source;
    advance_clock(reactor);
    return g_source_query_unix_fd(source, reactor->epoll_tag) || ms_until_work(reactor) == 0;
}

static int collect_ready(Reactor *reactor)
{
    if (reactor->events->len <= reactor->n_watches)
        g_array_set_size(reactor->events, reactor->n_watches * 2 + 1);
    struct epoll_event *events = (struct epoll_event *)reactor->events->data;
    int n_events = 0;
    /* An interrupted wait reports nothing, which must not pass for silence. */
    do {
        n_events = epoll_wait(reactor->epoll_fd, events, (int)reactor->events->len, 0);
    } while (n_events < 0 && errno == EINTR);
    return n_events;
}

static void serve_ready(Reactor *reactor, int n_events, gboolean is_last_round)
{
    const struct epoll_event *events = (struct epoll_event *)reactor->events->data;
    for (int i = 0; i < n_events; i++) {
        ReactorWatch *watch = events[i].data.ptr;
        if (watch->fd >= 0 && watch->is_served_last == is_last_round)
            watch->ready(watch, events[i].events);
    }
}

static void flush_queued(Reactor *reactor)
{
    /* A flush may queue more. */
    for (guint i = 0; i < reactor->to_flush->len; i++) {
        ReactorWatch *watch = reactor->to_flush->pdata[i];
        watch->is_flush_queued = FALSE;
        if (watch->fd >= 0)
            watch->flush(watch);
    }
    g_ptr_array_set_size(reactor->to_flush, 0);
}

static gboolean dispatch(GSource *source, GSourceFunc callback, gpointer data)
{
    Reactor *reactor = (Reactor *)source;
    reactor->is_woken = FALSE;
    /* The clock was read before this wait, so all that was sent by that time is seen here. */
    int n_events = collect_ready(reactor);
    serve_ready(reactor, n_events, FALSE);
    timers_fire_due(reactor->timers);
    flush_queued(reactor);
    serve_ready(reactor, n_events, TRUE);
    flush_queued(reactor);
    g_ptr_array_set_size(reactor->released, 0);
    if (reactor->on_turn)
        reactor->on_turn(reactor->turn_data, g_get_monotonic_time() - reactor->clock_read_at_us);
    return G_SOURCE_CONTINUE;
}

static void free_buffer(void *buffer)
{
    g_string_free(buffer, TRUE);
}

Reactor *reactor_new(GMainContext *context, GError **error)
{
    static const GSourceFuncs funcs = {.prepare = prepare, .check = check, .dispatch = dispatch};
    int epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    if (epoll_fd < 0) {
        fail(error, "cannot create an epoll descriptor: %s", g_strerror(errno));
        return NULL;
    }
    Reactor *reactor = (Reactor *)g_source_new((GSourceFuncs *)&funcs, sizeof(Reactor));
    reactor->epoll_fd = epoll_fd;
    reactor->epoll_tag = g_source_add_unix_fd(&reactor->source, epoll_fd, G_IO_IN);
    reactor->events = g_array_new(FALSE, FALSE, sizeof(struct epoll_event));
    reactor->timers = timers_new();
    reactor->clock_read_at_us = g_get_monotonic_time();
    reactor->to_flush = g_ptr_array_new();
    reactor->released = g_ptr_array_new_with_free_func(g_free);
    reactor->spare_buffers = g_ptr_array_new_with_free_func(free_buffer);
    /* Otherwise GLib takes the descriptor out of its poll set and back on every turn, and each
     * change costs a wake-up. No handler runs a loop of its own. */
    g_source_set_can_recurse(&reactor->source, TRUE);
    g_source_attach(&reactor->source, context);
    return reactor;
}

void reactor_free(Reactor *reactor)
{
    g_assert(reactor->n_watches == 0);
    g_source_destroy(&reactor->source);
    close(reactor->epoll_fd);
    g_array_unref(reactor->events);
    timers_free(reactor->timers);
    g_ptr_array_unref(reactor->to_flush);
    g_ptr_array_unref(reactor->released);
    g_ptr_array_unref(reactor->spare_buffers);
    g_source_unref(&reactor->source);
}

Timers *reactor_timers(const Reactor *reactor)
{
    return reactor->timers;
}

void reactor_on_turn(Reactor *reactor, ReactorTurnFunc func, void *data)
{
    reactor->on_turn = func;
    reactor->turn_data = data;
}

void reactor_wake(Reactor *reactor)
{
    reactor->is_woken = TRUE;
}

GString *reactor_take_buffer(Reactor *reactor)
{
    GPtrArray *spare = reactor->spare_buffers;
    return spare->len ? g_ptr_array_steal_index_fast(spare, spare->len - 1) : g_string_new(NULL);
}

void reactor_return_buffer(Reactor *reactor, GString *buffer)
{
    if (reactor->spare_buffers->len < LIMIT_SPARE_BUFFERS &&
        buffer->allocated_len <= LIMIT_SPARE_BUFFER_BYTES)
        g_ptr_array_add(reactor->spare_buffers, g_string_truncate(buffer, 0));
    else
        free_buffer(buffer);
}

static gboolean update_epoll(ReactorWatch *watch, int operation, guint32 events)
{
    struct epoll_event event = {.events = events, .data.ptr = watch};
    watch->events = events;
    return epoll_ctl(watch->reactor->epoll_fd, operation, watch->fd, &event) == 0;
}

gboolean reactor_add(ReactorWatch *watch, guint32 events)
{
    if (!update_epoll(watch, EPOLL_CTL_ADD, events))
        return FALSE;
    watch->reactor->n_watches++;
    return TRUE;
}

void reactor_modify(ReactorWatch *watch, guint32 events)
{
    if (events != watch->events)
        update_epoll(watch, EPOLL_CTL_MOD, events);
}

void reactor_queue_flush(ReactorWatch *watch)
{
    if (watch->is_flush_queued)
        return;
    watch->is_flush_queued = TRUE;
    g_ptr_array_add(watch->reactor->to_flush, watch);
}

int reactor_release(ReactorWatch *watch)
{
    int fd = watch->fd;
    update_epoll(watch, EPOLL_CTL_DEL, 0);
    watch->fd = -1;
    watch->reactor->n_watches--;
    g_ptr_array_add(watch->reactor->released, watch);
    return fd;
}

void reactor_retire(ReactorWatch *watch)
{
    close(reactor_release(watch));
}
