/* A queue between threads. It stands in for GAsyncQueue, whose lock ThreadSanitizer cannot see. */
#pragma once

#include <glib.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t has_items;
    GQueue items;
} ThreadQueue;

void thread_queue_init(ThreadQueue *queue);
/* Once no other thread uses it. */
void thread_queue_clear(ThreadQueue *queue, GDestroyNotify free_item);

/* Items are not NULL. */
void thread_queue_push(ThreadQueue *queue, void *item);
/* The oldest item, or NULL. */
void *thread_queue_try_pop(ThreadQueue *queue);
/* Waits for an item. */
void *thread_queue_pop(ThreadQueue *queue);
guint thread_queue_length(ThreadQueue *queue);
