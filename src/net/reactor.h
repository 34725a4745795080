/* Many sockets in one epoll descriptor, wrapped in one GSource: GMainContext polls each source on
 * every turn, so a source per socket would make idle connections costly. For one thread.
 *
 * A turn reads what has arrived, then fires the timers that are due, then writes, and
 * accepts last. */
#pragma once

#include "base/timers.h"

typedef struct Reactor Reactor;

/* NULL means the global default context. */
Reactor *reactor_new(GMainContext *context, GError **error);
/* Its connections and listeners must be gone. Not from inside a turn. */
void reactor_free(Reactor *reactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reactor, reactor_free)

/* The timers' clock leaves out stalls of this process, so that no player is charged for one. */
Timers *reactor_timers(const Reactor *reactor);

/* Called at the end of each turn, with how long it took. */
typedef void (*ReactorTurnFunc)(void *data, gint64 busy_us);
void reactor_on_turn(Reactor *reactor, ReactorTurnFunc func, void *data);

/* Makes a turn run soon, even with nothing to read or write. */
void reactor_wake(Reactor *reactor);

/* The rest is for connections and listeners. */

/* Most output is written in the turn that made it, so the connections share their buffers. */
GString *reactor_take_buffer(Reactor *reactor);
void reactor_return_buffer(Reactor *reactor, GString *buffer);

typedef struct ReactorWatch ReactorWatch;

/* Must be the first member of its owner. */
struct ReactorWatch {
    Reactor *reactor;
    int fd;
    guint32 events;
    gboolean is_flush_queued;
    gboolean is_served_last;
    void (*ready)(ReactorWatch *watch, guint32 events);
    void (*flush)(ReactorWatch *watch);
};

/* Sets errno when it fails. */
gboolean reactor_add(ReactorWatch *watch, guint32 events);
void reactor_modify(ReactorWatch *watch, guint32 events);
/* Makes flush() run at the end of this turn. */
void reactor_queue_flush(ReactorWatch *watch);
/* Stops watching and returns the descriptor. Frees the owner once no event can point to it. */
int reactor_release(ReactorWatch *watch);
/* The same, but closes the descriptor. */
void reactor_retire(ReactorWatch *watch);
