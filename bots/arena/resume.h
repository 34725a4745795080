/* What a state directory knows of a run: its settings, and its matches.
 *
 * Matches take their ids, and reach the store, in the order of their numbers. However a run ends,
 * the store therefore holds its first so many matches, and counting them again restores all. */
#pragma once

#include "bots/arena/arena.h"

/* Fails if the directory holds matches of anything but this run. The schedule gets the saved order
 * of the bots, with new ones last, and without --seed the saved seed. The store is open. */
gboolean resume_check(ArenaOptions *options, GError **error);

/* Counts the stored matches, and saves the settings. */
gboolean resume_run(Arena *arena, GError **error);
