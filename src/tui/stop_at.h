/* A time limit for a search that runs on the main thread. */
#pragma once

#include "ai/stop_check.h"

static inline gboolean has_moment_passed(void *moment_us)
{
    return g_get_monotonic_time() >= *(const gint64 *)moment_us;
}

/* The moment is on the monotonic clock, and must outlive the check. */
static inline StopCheck stop_at(gint64 *moment_us)
{
    return (StopCheck){.ask = has_moment_passed, .data = moment_us};
}
