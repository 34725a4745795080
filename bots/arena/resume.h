/* What a state directory knows of a run: its settings, and its matches.
 *
 * Matches take their ids, and reach the store, in the order of their numbers. However a run ends,
 * the store therefore holds its first so many matches, and counting them again restores all. */
#pragma once

#include "bots/arena/options.h"
#include "bots/arena/scores.h"
#include "store/store.h"

/* Fails if the directory holds matches of anything but this run. Without --seed, gives the schedule
 * the seed that the run began with. The store is open. */
gboolean resume_check(ArenaOptions *options, GError **error);

/* Passes on each stored match. `count` must add it to the scores. */
typedef void (*ResumeFunc)(void *data, const Match *match);
gboolean resume_replay(const char *state_dir, const Scores *scores, ResumeFunc count, void *data,
                       GError **error);

/* Before the first match. */
void resume_save_settings(Store *store, const Schedule *schedule);
