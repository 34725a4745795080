/* Plays matches on workers: copies of this program, which a launcher such as srun or ssh starts. It
 * stands in for a MatchRunner. A lost worker is started again, and its matches are played again. */
#pragma once

#include "bots/arena/match_runner.h"
#include "bots/arena/options.h"

typedef struct WorkerPool WorkerPool;

/* Called by the main loop. */
typedef struct {
    const MatchRunnerObserver *matches;
    void (*restarted)(void *data, const Match *match); /* It is back at its opening. */
    void (*has_room)(void *data);
    void (*notice)(void *data, const char *line);    /* For the user. */
    void (*failed)(void *data, const GError *error); /* The run cannot go on. */
} WorkerPoolObserver;

/* Runs the main loop until one worker has started its bots, and fails if none can. */
WorkerPool *worker_pool_new(Reactor *reactor, const ArenaOptions *options,
                            const WorkerPoolObserver *observer, void *data, GError **error);

/* Drops the matches under way, and ends every worker. Not from inside an observer. */
void worker_pool_free(WorkerPool *pool);

gboolean worker_pool_has_room(const WorkerPool *pool);

/* As match_runner_start(). The pool must have room. */
void worker_pool_start(WorkerPool *pool, const ScheduledMatch *scheduled, Match *match);
