/* Shares the web thread's time among those who wait for it. Jobs of one kind wait in one lane, and
 * the lanes take turns, so a crowd on one route delays no other. Each turn of the reactor runs only
 * a short slice of jobs. */
#pragma once

#include "net/reactor.h"

typedef struct Scheduler Scheduler;
typedef struct Lane Lane;

/* Embed it in its owner, which must cancel it before being freed. */
typedef struct {
    void (*run)(void *data);
    void *data;
    Lane *lane; /* NULL unless it waits. */
    GList link;
} Job;

/* Whether play needs the processors. While it does, jobs get LIMIT_HTTP_BUSY_PERCENT of one. */
typedef gboolean (*IsBusyFunc)(void *data);

/* Takes the reactor's reactor_on_turn(). `is_busy` may be NULL. */
Scheduler *scheduler_new(Reactor *reactor, IsBusyFunc is_busy, void *data);
/* No job may be waiting. */
void scheduler_free(Scheduler *scheduler);

/* Does nothing if the job is waiting already. */
void scheduler_add(Scheduler *scheduler, const char *lane_name, Job *job);
void scheduler_cancel(Scheduler *scheduler, Job *job);
