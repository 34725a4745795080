/* One run of a worker's command, on three pipes and under a supervisor, so that it ends with this
 * program however that ends. */
#pragma once

#include "net/reactor.h"

typedef struct Launch Launch;

typedef struct {
    void (*output)(void *data, const char *bytes, size_t length);
    void (*error_line)(void *data, const char *line); /* Safe to show. */
    /* It can say no more. The wait status is -1 if it has only closed its output. */
    void (*ended)(void *data, int status);
    /* After launch_stop(): all its processes are gone. The only one that may free the launch. */
    void (*gone)(void *data);
} LaunchObserver;

/* The reactor calls the observer. */
Launch *launch_start(Reactor *reactor, char **argv, char **environment,
                     const LaunchObserver *observer, void *data, GError **error);

/* What is appended to this is written to the command's input, as it takes it. */
GString *launch_input(Launch *launch);

/* Begins to end it, with SIGTERM and a little later SIGKILL. Only `gone` is still to come. */
void launch_stop(Launch *launch);

/* The way to end a command in good order, without the reactor: close its input, and then pass on
 * its output until it ends or the monotonic clock reaches that time. */
void launch_close_input(Launch *launch);
void launch_drain(Launch *launch, gint64 until_us);

/* Returns when all its processes are gone. */
void launch_free(Launch *launch);
