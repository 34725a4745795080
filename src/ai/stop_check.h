/* How a search learns that its time is up. The clock is the caller's business. */
#pragma once

#include <glib.h>

/* Asked several times a millisecond. */
typedef gboolean (*StopFunc)(void *data);

typedef struct {
    StopFunc ask; /* NULL never stops. */
    void *data;
    gboolean is_requested;
} StopCheck;

/* Once it has said so, it is not asked again. */
static inline gboolean stop_is_requested(StopCheck *stop)
{
    if (!stop->is_requested && stop->ask)
        stop->is_requested = stop->ask(stop->data);
    return stop->is_requested;
}
