/* The coordinator's reader of one worker's output: bytes in, checked events out, and no I/O. It
 * replays every move by the rules, so a faulty worker cannot store an impossible match. */
#pragma once

#include "bots/player/stderr_log.h"
#include "model/match.h"

#define WORKER_HOST_SIZE 65

/* Each may give the worker another match, but may not clear the reader. */
typedef struct {
    void (*greeted)(void *data);
    void (*ready)(void *data);
    void (*moved)(void *data, guint job);
    /* The job is free again. `stderr_tail` is NULL unless the match was forfeited. */
    void (*ended)(void *data, guint job, const char *stderr_tail);
    void (*logged)(void *data, const LogPiece *piece);
} WorkerEvents;

typedef enum {
    WORKER_LAUNCHED, /* It may be in a queue, and its launcher may print a banner. */
    WORKER_STARTING, /* It has greeted, and is starting its bots. */
    WORKER_READY,
} WorkerStage;

typedef struct {
    const WorkerEvents *events;
    void *data;
    WorkerStage stage;
    char host[WORKER_HOST_SIZE];      /* Empty before the greeting. */
    Match *matches[LIMIT_ARENA_JOBS]; /* By job. The owner fills a free one as it sends `play`. */
    gboolean is_unfit;                /* After a failure: starting it again would not help. */
    GString *unread;
    size_t banner_bytes;
    char *last_banner_line; /* Quoted, or NULL. */
} WorkerReader;

void worker_reader_init(WorkerReader *reader, const WorkerEvents *events, void *data);
void worker_reader_clear(WorkerReader *reader);

/* After a failure the worker is lost. The error is safe to show, and follows the worker's name. */
gboolean worker_reader_feed(WorkerReader *reader, const char *bytes, size_t length, gint64 wall_ms,
                            GError **error);
