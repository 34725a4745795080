/* Timers on a clock that only its owner advances. The reactor advances it in real time; a test of a
 * timeout passes a larger number. */
#pragma once

#include <glib.h>

#define TIME_NEVER G_MAXINT64

typedef struct Timers Timers;
typedef void (*TimerFunc)(void *data);

/* Embed it in its owner, which must stop it before being freed. */
typedef struct {
    Timers *timers;
    TimerFunc fire;
    void *data;
    gint64 due_ms;
    guint32 order; /* Timers due together fire in the order that they were set. */
    guint slot;    /* Its place in the heap, from 1; 0 when stopped. */
} Timer;

Timers *timers_new(void);
void timers_free(Timers *timers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timers, timers_free)

gint64 timers_now_ms(const Timers *timers);
gint64 timers_next_due_ms(const Timers *timers);

/* Moves the clock and fires nothing, so that input can be read before deadlines are judged. */
void timers_set_now(Timers *timers, gint64 now_ms);

/* Fires all that are due, including those that become due meanwhile. */
void timers_fire_due(Timers *timers);

/* Lets time pass, firing each timer at its own moment. */
void timers_pass(Timers *timers, gint64 duration_ms);

void timer_init(Timer *timer, Timers *timers, TimerFunc fire, void *data);

/* Fires once after the delay, replacing any earlier setting. */
void timer_start(Timer *timer, gint64 delay_ms);
void timer_stop(Timer *timer);
gboolean timer_is_running(const Timer *timer);
