#include "web/live/update_queue.h"

#include <pthread.h>

/* With no feed waiting, the web thread is woken when the capacity divided by this is used. */
#define LAZY_WAKE_DIVISOR 16
#define NEVER_WAKE G_MAXUINT

typedef struct {
    MatchUpdate update;
    gboolean is_unseen; /* The web thread has had no update about this match. */
} OverflowEntry;

struct UpdateQueue {
    pthread_mutex_t lock; /* ThreadSanitizer cannot see a GMutex. */
    GSource *wakeup;
    guint capacity;
    guint wake_at;
    GArray *updates;
    GArray *spare;        /* The web thread's own, swapped with the updates. */
    GHashTable *overflow; /* Of OverflowEntry, by match id; NULL until the queue is full. */
    guint64 lost_matches;
    ServerMetrics metrics;
};

static void clear_update(void *update)
{
    match_clear(&((MatchUpdate *)update)->match);
}

static void free_overflow_entry(void *overflow)
{
    clear_update(overflow);
    g_free(overflow);
}

static GArray *new_updates(guint capacity)
{
    GArray *updates = g_array_sized_new(FALSE, FALSE, sizeof(MatchUpdate), capacity);
    g_array_set_clear_func(updates, clear_update);
    return updates;
}

UpdateQueue *update_queue_new(GSource *wakeup, guint capacity)
{
    UpdateQueue *queue = g_new0(UpdateQueue, 1);
    pthread_mutex_init(&queue->lock, NULL);
    queue->wakeup = wakeup;
    queue->capacity = capacity;
    queue->updates = new_updates(capacity);
    queue->spare = new_updates(capacity);
    queue->metrics.healthy = TRUE;
    update_queue_arm_wakeup(queue, FALSE);
    return queue;
}

void update_queue_free(UpdateQueue *queue)
{
    g_array_unref(queue->updates);
    g_array_unref(queue->spare);
    g_clear_pointer(&queue->overflow, g_hash_table_unref);
    pthread_mutex_destroy(&queue->lock);
    g_free(queue);
}

static void add_to_overflow(UpdateQueue *queue, const MatchUpdate *update)
{
    if (!queue->overflow)
        queue->overflow =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_overflow_entry);
    const OverflowEntry *earlier = g_hash_table_lookup(queue->overflow, &update->match.id);
    OverflowEntry *latest = g_new(OverflowEntry, 1);
    latest->update = *update;
    latest->is_unseen = earlier ? earlier->is_unseen : update->change == MATCH_STARTED;
    g_hash_table_replace(queue->overflow, &latest->update.match.id, latest);

    if (!is_announcement(update->change)) {
        latest->update.change = MATCH_CORRECTED;
    } else if (update->change == MATCH_RECORDED && latest->is_unseen &&
               g_hash_table_size(queue->overflow) > queue->capacity) {
        g_hash_table_remove(queue->overflow, &update->match.id);
        queue->lost_matches++;
    }
}

/* Waking costs a system call, so it happens outside the lock, and once. */
static void unlock_and_wake(UpdateQueue *queue)
{
    gboolean wakes = queue->updates->len >= queue->wake_at;
    if (wakes)
        queue->wake_at = NEVER_WAKE;
    pthread_mutex_unlock(&queue->lock);
    if (wakes)
        g_source_set_ready_time(queue->wakeup, 0);
}

void update_queue_push(UpdateQueue *queue, const Match *match, MatchChange change)
{
    MatchUpdate update = {.match = match_duplicate(match), .change = change};
    pthread_mutex_lock(&queue->lock);
    if (queue->updates->len < queue->capacity)
        g_array_append_val(queue->updates, update);
    else
        add_to_overflow(queue, &update);
    unlock_and_wake(queue);
}

void update_queue_arm_wakeup(UpdateQueue *queue, gboolean eagerly)
{
    pthread_mutex_lock(&queue->lock);
    queue->wake_at = eagerly ? 1 : MAX(queue->capacity / LAZY_WAKE_DIVISOR, 1);
    unlock_and_wake(queue);
}

static int compare_ids(gconstpointer a, gconstpointer b)
{
    guint64 one = ((const MatchUpdate *)a)->match.id;
    guint64 other = ((const MatchUpdate *)b)->match.id;
    return (one > other) - (one < other);
}

guint update_queue_drain(UpdateQueue *queue, MatchUpdateFunc func, void *data)
{
    pthread_mutex_lock(&queue->lock);
    GArray *updates = queue->updates;
    queue->updates = queue->spare;
    g_autoptr(GHashTable) overflow = g_steal_pointer(&queue->overflow);
    pthread_mutex_unlock(&queue->lock);

    guint count = updates->len;
    for (guint i = 0; i < updates->len; i++)
        func(data, &g_array_index(updates, MatchUpdate, i));
    queue->spare = g_array_set_size(updates, 0);

    g_autoptr(GList) latest =
        overflow ? g_list_sort(g_hash_table_get_values(overflow), compare_ids) : NULL;
    for (const GList *item = latest; item; item = item->next, count++)
        func(data, item->data);
    return count;
}

void update_queue_set_metrics(UpdateQueue *queue, const ServerMetrics *metrics)
{
    pthread_mutex_lock(&queue->lock);
    queue->metrics = *metrics;
    pthread_mutex_unlock(&queue->lock);
}

ServerMetrics update_queue_metrics(UpdateQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    ServerMetrics metrics = queue->metrics;
    pthread_mutex_unlock(&queue->lock);
    return metrics;
}

guint64 update_queue_lost_matches(UpdateQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    guint64 count = queue->lost_matches;
    pthread_mutex_unlock(&queue->lock);
    return count;
}
