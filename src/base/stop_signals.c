#include "base/stop_signals.h"

#include <glib-unix.h>

static const int numbers[N_STOP_SIGNALS] = {SIGINT, SIGTERM, SIGHUP};

sigset_t stop_signals_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < N_STOP_SIGNALS; i++)
        sigaddset(&set, numbers[i]);
    return set;
}

StopSignals stop_signals_catch(GSourceFunc handler, void *data)
{
    StopSignals signals = {0};
    for (int i = 0; i < N_STOP_SIGNALS; i++) {
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (numbers[i] != SIGHUP || inherited.sa_handler != SIG_IGN)
            signals.sources[i] =
                g_unix_signal_add_full(G_PRIORITY_HIGH, numbers[i], handler, data, NULL);
    }
    return signals;
}

void stop_signals_release(StopSignals *signals)
{
    for (int i = 0; i < N_STOP_SIGNALS; i++)
        g_clear_handle_id(&signals->sources[i], g_source_remove);
}
