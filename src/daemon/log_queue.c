#include "daemon/log_queue.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/timers.h"

#define LINE_COST_MS (SECOND_MS / LIMIT_LOG_LINES_PER_SECOND)

typedef struct {
    gint64 paid_until_ms; /* Each line adds LINE_COST_MS. The burst limit caps the lead. */
    guint n_waiting;
    guint64 n_left_out;
} RateLimit;

struct LogQueue {
    GPtrArray *entries;
    GHashTable *limits; /* By event. Events are constants, so there are few. */
    gint64 summary_due_ms;
};

static void free_entry(void *data)
{
    LogEntry *entry = data;
    g_free(entry->event);
    g_free(entry->message);
    g_free(entry);
}

LogQueue *log_queue_new(void)
{
    LogQueue *queue = g_new(LogQueue, 1);
    queue->entries = g_ptr_array_new_with_free_func(free_entry);
    queue->limits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    queue->summary_due_ms = TIME_NEVER;
    return queue;
}

void log_queue_free(LogQueue *queue)
{
    g_ptr_array_unref(queue->entries);
    g_hash_table_unref(queue->limits);
    g_free(queue);
}

/* Paths and libraries' messages come unescaped, and must not forge a line or drive a terminal. */
static char *on_one_line(const char *message)
{
    g_autofree char *text = g_utf8_make_valid(message, -1);
    GString *line = g_string_new(NULL);
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gssize length = g_utf8_next_char(c) - c;
        if (g_unichar_iscntrl(g_utf8_get_char(c))) {
            g_autofree char *escaped = text_escape(c, length);
            g_string_append(line, escaped);
        } else {
            g_string_append_len(line, c, length);
        }
    }
    return g_string_free(line, FALSE);
}

static void append(LogQueue *queue, const LogLine *line, gint64 now_ms)
{
    LogEntry *entry = g_new(LogEntry, 1);
    *entry = (LogEntry){line->kind, g_strdup(line->event), on_one_line(line->message), now_ms};
    g_ptr_array_add(queue->entries, entry);
}

static gboolean spend(RateLimit *limit, gint64 now_ms)
{
    gint64 paid_until_ms = MAX(limit->paid_until_ms, now_ms) + LINE_COST_MS;
    if (paid_until_ms - now_ms > LIMIT_LOG_BURST_LINES * LINE_COST_MS)
        return FALSE;
    limit->paid_until_ms = paid_until_ms;
    return TRUE;
}

void log_queue_add(LogQueue *queue, const LogLine *line, gint64 now_ms)
{
    RateLimit *limit = g_hash_table_lookup(queue->limits, line->event);
    if (!limit) {
        limit = g_new0(RateLimit, 1);
        g_hash_table_insert(queue->limits, g_strdup(line->event), limit);
    }
    if (limit->n_waiting < LIMIT_LOG_QUEUE_LINES &&
        (line->kind == LOG_KIND_TRACE || spend(limit, now_ms))) {
        limit->n_waiting++;
        append(queue, line, now_ms);
    } else {
        limit->n_left_out++;
        queue->summary_due_ms = MIN(queue->summary_due_ms, now_ms + LIMIT_LOG_SUMMARY_MS);
    }
}

gint64 log_queue_summary_due_ms(const LogQueue *queue)
{
    return queue->summary_due_ms;
}

void log_queue_summarize(LogQueue *queue, gint64 now_ms)
{
    GHashTableIter each;
    void *event = NULL;
    RateLimit *limit = NULL;
    g_hash_table_iter_init(&each, queue->limits);
    while (g_hash_table_iter_next(&each, &event, (void **)&limit)) {
        if (limit->n_left_out == 0)
            continue;
        g_autofree char *message = g_strdup_printf(
            "too many %s lines: %" G_GUINT64_FORMAT " left out", (char *)event, limit->n_left_out);
        append(queue, &(LogLine){LOG_KIND_WARNING, "lines-left-out", message}, now_ms);
        limit->n_left_out = 0;
    }
    queue->summary_due_ms = TIME_NEVER;
}

static void forget_waiting(void *event, void *limit, void *data)
{
    ((RateLimit *)limit)->n_waiting = 0;
}

GPtrArray *log_queue_take(LogQueue *queue)
{
    GPtrArray *taken = queue->entries;
    queue->entries = g_ptr_array_new_with_free_func(free_entry);
    g_hash_table_foreach(queue->limits, forget_waiting, NULL);
    return taken;
}
