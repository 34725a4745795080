/* Turns a run's tournament into matches, one after another. Their order depends only on the
 * schedule and the results, so a run can be spread over jobs, cut short and resumed. */
#pragma once

#include "bots/arena/schedule.h"
#include "tournament/record.h"

typedef struct Contest Contest;

Contest *contest_new(const Schedule *schedule);
void contest_free(Contest *contest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contest, contest_free)

/* Its entrants are numbered as the schedule's bots are. */
TournamentRecord *contest_record(const Contest *contest);

/* FALSE when none is left, or the next depends on results to come. It may pair a round. */
gboolean contest_has_next(Contest *contest);
ScheduledMatch contest_take_next(Contest *contest);

/* Takes the place of an earlier run's match. Returns FALSE if this run has none for it. */
gboolean contest_take_saved(Contest *contest, const Match *match, ScheduledMatch *scheduled);

/* In the order in which they were taken. */
void contest_add_result(Contest *contest, const ScheduledMatch *scheduled, const Match *match);
gboolean contest_is_finished(const Contest *contest);
