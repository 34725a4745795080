/* All that decides a run's results, as the text that a state directory keeps: one option a line. */
#pragma once

#include "bots/arena/schedule.h"

char *saved_settings_describe(const Schedule *schedule);

/* Fails, with the difference, unless the schedule goes on with the saved run. It may have more
 * bots, which are moved behind the saved ones. Tells how many those are. */
gboolean saved_settings_adopt(Schedule *schedule, const char *saved, guint *n_saved_bots,
                              GError **error);
