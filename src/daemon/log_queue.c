#include "daemon/log_queue.h"

#include "base/budget.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/timers.h"

#define LAST_CLIENT_SIZE 128

typedef struct {
    guint n_waiting;
    guint64 n_left_out;
    char last_client[LAST_CLIENT_SIZE]; /* Whom the latest of those was about, or empty. */
} RateLimit;

struct LogQueue {
    GPtrArray *entries;
    GHashTable *limits; /* By event. Events are constants, so there are few. */
    gint64 summary_due_ms;
    /* The keys of all these start with the event. */
    Budgets *of_server;
    Budgets *of_all_clients;
    Budgets *of_address;
    Budgets *of_name; /* At one address. */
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
    queue->of_server = budgets_new(LIMIT_LOG_BURST_LINES, LIMIT_LOG_LINES_PER_SECOND);
    queue->of_all_clients =
        budgets_new(LIMIT_LOG_ALL_CLIENTS_BURST_LINES, LIMIT_LOG_ALL_CLIENTS_LINES_PER_SECOND);
    queue->of_address = budgets_new(LIMIT_LOG_ADDRESS_BURST_LINES, LIMIT_LOG_LINES_PER_SECOND);
    queue->of_name = budgets_new(LIMIT_LOG_NAME_BURST_LINES, LIMIT_LOG_NAME_LINES_PER_SECOND);
    return queue;
}

void log_queue_free(LogQueue *queue)
{
    g_ptr_array_unref(queue->entries);
    g_hash_table_unref(queue->limits);
    budgets_free(queue->of_server);
    budgets_free(queue->of_all_clients);
    budgets_free(queue->of_address);
    budgets_free(queue->of_name);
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

static gboolean spend(Budgets *budgets, const char *key, gint64 now_ms)
{
    if (!budgets_can_spend(budgets, key, now_ms))
        return FALSE;
    budgets_spend(budgets, key, now_ms);
    return TRUE;
}

/* The narrowest budget comes first, so that what it refuses costs the others nothing. Clients that
 * have no name yet count as one name. */
static gboolean is_within_budget(LogQueue *queue, const LogLine *line, gint64 now_ms)
{
    const LogClient *client = &line->client;
    if (!client->name && !client->address)
        return spend(queue->of_server, line->event, now_ms);
    g_autofree char *address = g_strjoin(" ", line->event, client->address, NULL);
    g_autofree char *name = g_strjoin(" ", address, client->name, NULL);
    return spend(queue->of_name, name, now_ms) &&
           (!client->address || spend(queue->of_address, address, now_ms)) &&
           spend(queue->of_all_clients, line->event, now_ms);
}

void log_queue_add(LogQueue *queue, const LogLine *line, gint64 now_ms)
{
    RateLimit *limit = g_hash_table_lookup(queue->limits, line->event);
    if (!limit) {
        limit = g_new0(RateLimit, 1);
        g_hash_table_insert(queue->limits, g_strdup(line->event), limit);
    }
    if (limit->n_waiting < LIMIT_LOG_QUEUE_LINES &&
        (line->kind == LOG_KIND_TRACE || is_within_budget(queue, line, now_ms))) {
        limit->n_waiting++;
        append(queue, line, now_ms);
    } else {
        limit->n_left_out++;
        g_strlcpy(limit->last_client, line->client.name ?: line->client.address ?: "",
                  sizeof limit->last_client);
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
            "too many %s lines: %" G_GUINT64_FORMAT " left out%s%s", (char *)event,
            limit->n_left_out, *limit->last_client ? ", the last about " : "", limit->last_client);
        append(queue,
               &(LogLine){.kind = LOG_KIND_WARNING, .event = "lines-left-out", .message = message},
               now_ms);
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
