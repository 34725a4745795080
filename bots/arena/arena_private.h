/* Shared by arena.c, which sets a run up and takes it down, and match_queue.c, which plays it. */
#pragma once

#include "base/progress.h"
#include "base/stop_signals.h"
#include "bots/arena/arena.h"
#include "bots/arena/match_runner.h"
#include "store/store.h"
#include "web/web.h"

#include <stdio.h>

struct Arena {
    const ArenaOptions *options;
    Scores *scores;
    Reactor *reactor;
    MatchRunner *runner;
    Store *store; /* A temporary one without --state-dir. */
    Web *web;     /* These two are NULL unless they were asked for. */
    FILE *csv;

    /* A ring of the matches numbered from n_saved to n_started. Those below scores->played wait
     * for the disk; the rest are being played, or wait for an earlier match to be counted. */
    Match *window;
    guint64 n_saved;
    guint64 n_started;
    guint n_playing;

    Progress progress;
    guint shown_forfeits[LIMIT_ARENA_BOTS];
    StopSignals stop_signals;
    gboolean is_interrupted;
    GError *failure;
};

extern const MatchRunnerObserver arena_runner_observer;
extern const StoreObserver arena_store_observer;

/* Starts as many matches as the jobs and the window allow. */
void arena_start_matches(Arena *arena);

/* Adds the next match to the scores and the CSV file. `data` is the arena. */
void arena_count(void *data, const Match *match);

/* Empties the window, once the match runner is gone. What is not yet counted counts for nobody. */
void arena_drop_matches(Arena *arena);
