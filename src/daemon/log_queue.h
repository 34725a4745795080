/* A queue of log lines. Adding one never waits for the reader, and each event has a rate limit of
 * its own for each name and address, so that a flood neither fills the log nor hides other lines.
 * It reads no clock and takes no lock. */
#pragma once

#include "base/log.h"

typedef struct LogQueue LogQueue;

typedef struct {
    LogKind kind;
    char *event;
    char *message; /* One line of UTF-8, free of control characters. */
    gint64 time_ms;
} LogEntry;

LogQueue *log_queue_new(void);
void log_queue_free(LogQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogQueue, log_queue_free)

/* Queues a copy, or counts the line as left out. The time is monotonic. */
void log_queue_add(LogQueue *queue, const LogLine *line, gint64 now_ms);

/* When to report how many lines were dropped; TIME_NEVER if none were. */
gint64 log_queue_summary_due_ms(const LogQueue *queue);
/* Queues a line for each event that lost some, with their number. */
void log_queue_summarize(LogQueue *queue, gint64 now_ms);

/* Every waiting LogEntry, oldest first. */
GPtrArray *log_queue_take(LogQueue *queue);
