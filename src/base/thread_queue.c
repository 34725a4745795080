#include "base/thread_queue.h"

void thread_queue_init(ThreadQueue *queue)
{
    *queue =
        (ThreadQueue){.lock = PTHREAD_MUTEX_INITIALIZER, .has_items = PTHREAD_COND_INITIALIZER};
}

void thread_queue_clear(ThreadQueue *queue, GDestroyNotify free_item)
{
    g_queue_clear_full(&queue->items, free_item);
    pthread_cond_destroy(&queue->has_items);
    pthread_mutex_destroy(&queue->lock);
}

void thread_queue_push(ThreadQueue *queue, void *item)
{
    pthread_mutex_lock(&queue->lock);
    g_queue_push_tail(&queue->items, item);
    pthread_cond_signal(&queue->has_items);
    pthread_mutex_unlock(&queue->lock);
}

static void *pop(ThreadQueue *queue, gboolean waits)
{
    pthread_mutex_lock(&queue->lock);
    while (waits && queue->items.length == 0)
        pthread_cond_wait(&queue->has_items, &queue->lock);
    void *item = g_queue_pop_head(&queue->items);
    pthread_mutex_unlock(&queue->lock);
    return item;
}

void *thread_queue_try_pop(ThreadQueue *queue)
{
    return pop(queue, FALSE);
}

void *thread_queue_pop(ThreadQueue *queue)
{
    return pop(queue, TRUE);
}

guint thread_queue_length(ThreadQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    guint length = queue->items.length;
    pthread_mutex_unlock(&queue->lock);
    return length;
}
