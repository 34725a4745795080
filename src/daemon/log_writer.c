#include "daemon/log_writer.h"

#include "base/limits.h"
#include "base/thread.h"
#include "base/timers.h"
#include "daemon/log_queue.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct LogWriter {
    pthread_t thread;
    gboolean to_journal;
    GLogLevelFlags fatal_levels;

    pthread_mutex_t lock; /* Guards the rest. Never held while writing. */
    pthread_cond_t changed;
    LogQueue *queue;
    gboolean is_finishing;
};

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

static struct timespec to_timespec(gint64 ms)
{
    return (struct timespec){.tv_sec = ms / SECOND_MS, .tv_nsec = ms % SECOND_MS * 1000000};
}

static gboolean send_to_journal(const LogEntry *entry)
{
    const char priority[] = {(char)('0' + entry->kind), '\0'};
    const GLogField fields[] = {
        {"MESSAGE", entry->message, -1},
        {"PRIORITY", priority, -1},
        {"SYSLOG_IDENTIFIER", "noughtsd", -1},
        {LOG_EVENT_FIELD, entry->event, -1},
    };
    return g_log_writer_journald(G_LOG_LEVEL_INFO, fields, G_N_ELEMENTS(fields), NULL) ==
           G_LOG_WRITER_HANDLED;
}

static void append_line(GString *text, const LogEntry *entry)
{
    time_t logged_at = (g_get_real_time() / 1000 - (now_ms() - entry->time_ms)) / SECOND_MS;
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&logged_at, &local));
    const char *label = entry->kind <= LOG_KIND_ERROR     ? "error: "
                        : entry->kind == LOG_KIND_WARNING ? "warning: "
                                                          : "";
    g_string_append_printf(text, "%s %s%s\n", stamp, label, entry->message);
}

/* Not through stdio, whose lock a stalled write would keep from the rest of the process. */
static void write_all(const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(STDERR_FILENO, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void write_entries(const LogWriter *writer, const GPtrArray *entries)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        if (!writer->to_journal || !send_to_journal(entries->pdata[i]))
            append_line(text, entries->pdata[i]);
    }
    write_all(text->str, text->len);
}

static void await_change(LogWriter *writer)
{
    gint64 due_ms = log_queue_summary_due_ms(writer->queue);
    struct timespec due = to_timespec(due_ms);
    if (due_ms == TIME_NEVER)
        pthread_cond_wait(&writer->changed, &writer->lock);
    else
        pthread_cond_clockwait(&writer->changed, &writer->lock, CLOCK_MONOTONIC, &due);
}

static void *write_until_finished(void *data)
{
    LogWriter *writer = data;
    pthread_mutex_lock(&writer->lock);
    for (;;) {
        if (writer->is_finishing || log_queue_summary_due_ms(writer->queue) <= now_ms())
            log_queue_summarize(writer->queue, now_ms());
        g_autoptr(GPtrArray) entries = log_queue_take(writer->queue);
        if (entries->len > 0) {
            pthread_mutex_unlock(&writer->lock);
            write_entries(writer, entries);
            pthread_mutex_lock(&writer->lock);
        } else if (writer->is_finishing) {
            break;
        } else {
            await_change(writer);
        }
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static GLogWriterOutput on_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields,
                               gpointer data)
{
    LogWriter *writer = data;
    /* The process is about to abort, and a queued line would die with it. */
    if (level & writer->fatal_levels)
        return g_log_writer_default(level, fields, n_fields, NULL);
    LogLine line = log_line_from_fields(fields, n_fields);
    if (line.kind >= LOG_KIND_INFO && strcmp(line.event, "library") == 0)
        return G_LOG_WRITER_HANDLED;

    pthread_mutex_lock(&writer->lock);
    log_queue_add(writer->queue, &line, now_ms());
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    return G_LOG_WRITER_HANDLED;
}

LogWriter *log_writer_start(void)
{
    LogWriter *writer = g_new(LogWriter, 1);
    *writer = (LogWriter){
        .to_journal = g_log_writer_is_journald(STDERR_FILENO),
        /* Setting them is the only way to read them. */
        .fatal_levels = g_log_set_always_fatal(G_LOG_FATAL_MASK),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .queue = log_queue_new(),
    };
    g_log_set_always_fatal(writer->fatal_levels);
    tzset(); /* While there is surely a descriptor for the time zone's file. */
    int cause = pthread_create(&writer->thread, NULL, write_until_finished, writer);
    if (cause)
        g_error("cannot start the log's thread: %s", g_strerror(cause));
    g_log_set_writer_func(on_log, writer, NULL);
    return writer;
}

void log_writer_finish(LogWriter *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->is_finishing = TRUE;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    struct timespec deadline = to_timespec(now_ms() + LIMIT_LOG_FLUSH_MS);
    thread_join_until(writer->thread, &deadline);
}
