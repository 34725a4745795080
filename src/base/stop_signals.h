/* The signals that ask a foreground program to stop: SIGINT, SIGTERM and SIGHUP. */
#pragma once

#include <glib.h>
#include <signal.h>

#define N_STOP_SIGNALS 3

typedef struct {
    guint sources[N_STOP_SIGNALS];
} StopSignals;

sigset_t stop_signals_set(void);

/* The default main context calls the handler, which must return G_SOURCE_CONTINUE. Under nohup,
 * SIGHUP stays ignored. */
StopSignals stop_signals_catch(GSourceFunc handler, void *data);

/* Restores the default action. Safe inside the handler, and when no signal is caught. */
void stop_signals_release(StopSignals *signals);
