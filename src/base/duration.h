/* Durations as users write them: 250ms, 30s, 1.5m, 2h. */
#pragma once

#include <glib.h>

/* A unit is required, except for 0. At most LIMIT_DURATION_MS. */
gboolean duration_parse(const char *text, gint64 *ms, GError **error);

/* In the largest unit that is exact. */
char *duration_format(gint64 ms);
