/* What a state directory knows of a run: its settings, and its matches.
 *
 * Matches take their ids, and reach the store, in the order of their numbers. However a run ends,
 * the store therefore holds its first so many matches, and counting them again restores all. */
#pragma once

#include "bots/arena/arena.h"

/* Fails if the directory holds matches of anything but this run. Without --seed, gives the schedule
 * the seed that the run began with. The store is open. */
gboolean resume_check(ArenaOptions *options, GError **error);

/* Counts the stored matches. If there are none, saves the settings of the new run. */
gboolean resume_run(Arena *arena, GError **error);
