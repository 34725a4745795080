/* How a search learns that its time is up. The clock is the caller's business. */
#pragma once

#include <glib.h>

/* Asked several times a millisecond. */
typedef gboolean (*StopFunc)(void *data);

typedef struct {
    StopFunc ask; /* NULL never stops. */
    void *data;
    gboolean is_due;
} Stop;

/* Once it has said so, it is not asked again. */
static inline gboolean stop_is_due(Stop *stop)
{
    if (!stop->is_due && stop->ask)
        stop->is_due = stop->ask(stop->data);
    return stop->is_due;
}
