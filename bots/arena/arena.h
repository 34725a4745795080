/* The state of one run, which main.c sets up and match_queue.c plays. It lives on the global
 * default main context. */
#pragma once

#include "base/progress.h"
#include "base/stop_signals.h"
#include "bots/arena/match_runner.h"
#include "bots/arena/options.h"
#include "bots/arena/scores.h"
#include "bots/arena/workers/pool.h"
#include "store/store.h"
#include "web/web.h"

#include <stdio.h>

typedef struct {
    ScheduledMatch scheduled;
    Match match;
} QueuedMatch;

typedef struct {
    const ArenaOptions *options;
    Scores *scores;
    Reactor *reactor;
    MatchRunner *runner; /* One of these two plays the matches. */
    WorkerPool *workers;
    Store *store; /* A temporary one without --state-dir. */
    Web *web;     /* These two are NULL unless they were asked for. */
    FILE *csv;

    /* A ring of the matches numbered from n_saved to n_started. Those below scores->played wait
     * for the disk; the rest are being played, or wait for an earlier match to be counted. */
    QueuedMatch *window;
    guint64 n_saved;
    guint64 n_started;
    guint n_playing;
    guint n_saved_pairings;

    Progress progress;
    guint shown_forfeits[LIMIT_ARENA_BOTS];
    StopSignals stop_signals;
    gboolean is_writing; /* The store has yet to confirm the tournament. */
    gboolean is_interrupted;
    GError *failure;
} Arena;

extern const MatchRunnerObserver arena_runner_observer;
extern const WorkerPoolObserver arena_workers_observer;
extern const StoreObserver arena_store_observer;

/* Starts as many matches as the jobs and the window allow. */
void arena_start_matches(Arena *arena);

/* The file of --csv. Closing fails if any row was not written. */
gboolean arena_open_csv(Arena *arena, GError **error);
void arena_write_match(Arena *arena, const ScheduledMatch *scheduled, const Match *match);
gboolean arena_close_csv(Arena *arena, GError **error);
/* A trial changes nothing, and finds a wrong path before the matches instead of after them. */
gboolean arena_write_standings(const Arena *arena, gboolean is_trial, GError **error);

/* Adds the next match to the scores and the CSV file. */
void arena_count(Arena *arena, const ScheduledMatch *scheduled, const Match *match);

/* Empties the window, once the match runner is gone. What is not yet counted counts for nobody. */
void arena_drop_matches(Arena *arena);
