/* Moments as programs read them. */
#pragma once

#include <glib.h>

typedef struct {
    char text[40];
} TimeText;

/* RFC 3339, in UTC, to the millisecond. */
TimeText time_text(gint64 ms);
