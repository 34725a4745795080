/* What pool.c, which shares out the matches, and remote.c, which keeps one worker going, share. */
#pragma once

#include "bots/arena/workers/launch.h"
#include "bots/arena/workers/pool.h"
#include "bots/arena/workers/reader.h"

/* A match that the pool has taken, until it ends. */
typedef struct {
    ScheduledMatch scheduled;
    Match *match;
    Match opening;  /* The match as it was taken. */
    guint n_losses; /* Of workers that were playing it. */
} Job;

/* One of the --workers, through all its launches. */
typedef struct {
    WorkerPool *pool;
    guint number;         /* From 1. */
    const char *launcher; /* NULL for this machine. */
    gboolean quotes_path; /* The launcher is thought to hand its arguments to a shell. */
    guint n_fruitless;    /* Launches in a row that have finished no match, this one included. */
    gboolean is_given_up;
    Timer timer; /* Bounds its silence, or delays its next launch. */

    Launch *launch;
    gboolean is_lost; /* The launch is on its way out. */
    WorkerReader reader;
    guint n_error_lines;
    Job *jobs[LIMIT_ARENA_JOBS];
    guint n_jobs;
    gboolean plays_alone; /* Its one match is suspected of killing workers. */
} Remote;

struct WorkerPool {
    Reactor *reactor;
    const ArenaOptions *options;
    const WorkerPoolObserver *observer;
    void *data;
    char *program;
    char *directory;
    Remote *remotes;
    guint n_remotes;
    guint n_given_up;
    GQueue replays;   /* The Jobs of lost workers. They go before any new match. */
    GHashTable *logs; /* A StderrLog for each bot's name. */
    Timer wait_timer;
    gboolean is_open; /* Until worker_pool_new() returns, a failure is its error. */
    gboolean is_closing;
    GError *failure;
};

void remote_init(Remote *remote, WorkerPool *pool, guint number);
gboolean remote_is_ready(const Remote *remote);
/* It must be ready, and have a free job. */
void remote_play(Remote *remote, Job *job);

void pool_notice(WorkerPool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives free jobs the replays, and then offers what is left to the observer. */
void pool_share_out(WorkerPool *pool);
void pool_log(WorkerPool *pool, const LogPiece *piece);
/* Takes back the worker's matches. `why` names the worker. */
void pool_lose(WorkerPool *pool, Remote *remote, const char *why);
