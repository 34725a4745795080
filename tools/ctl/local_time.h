/* Dates and times as people type them, in the local time zone unless they name another. */
#pragma once

#include <glib.h>

typedef enum {
    DAY_START,
    DAY_END, /* Its last millisecond. */
} BareDate;

/* The result is in the zone of `now`, which also supplies a missing year or date. A date whose day
 * and month could be either way round is refused. */
GDateTime *local_time_parse(const char *text, BareDate bare_date, GDateTime *now, GError **error);
