/* Plays matches between the bots, any number at once. It keeps each bot running from one
 * match to the next, and starts another copy when all of them are busy. */
#pragma once

#include "bots/arena/schedule.h"
#include "bots/player/stderr_log.h"
#include "net/reactor.h"

typedef struct MatchRunner MatchRunner;

/* Called by the main loop. */
typedef struct {
    void (*moved)(void *data, const Match *match);
    /* Its bots are free again. `stderr_tail` is the loser's in a forfeit, and otherwise NULL. */
    void (*ended)(void *data, const ScheduledMatch *scheduled, const Match *match,
                  const char *stderr_tail);
    /* If not NULL, it takes what would go into the log files. */
    void (*logged)(void *data, const LogPiece *piece);
} MatchRunnerObserver;

/* Fails unless every bot can start, or is a submission. */
MatchRunner *match_runner_new(Reactor *reactor, const Schedule *schedule, const char *log_dir,
                              const MatchRunnerObserver *observer, void *data, GError **error);

/* Why a submission could not start, or NULL. */
const char *match_runner_start_problem(const MatchRunner *runner, guint bot);

/* Drops the matches under way, and ends every program. Not from inside an observer. */
void match_runner_free(MatchRunner *runner);

/* Plays on in the caller's match, which holds its opening, and must last until it has ended. */
gboolean match_runner_start(MatchRunner *runner, const ScheduledMatch *scheduled, Match *match,
                            GError **error);
