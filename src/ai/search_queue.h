/* The order in which waiting searches get a thread. Every other one is the search that is due
 * soonest, so that a short clock is served. In between the clients take turns, so that none can
 * keep the others waiting by asking for much, or by asking for haste. */
#pragma once

#include <glib.h>

/* Must be the first member of its owner, who sets `client` and `due_us`. */
typedef struct {
    guint client;
    gint64 due_us;
    guint64 round;
    GList link;
} SearchTicket;

/* All zero is an empty queue. */
typedef struct {
    GQueue tickets; /* Oldest first. */
    guint64 round;
    gboolean is_turn_of_soonest;
} SearchQueue;

/* Refuses it if the queue is full and the client has a search waiting already. */
gboolean search_queue_add(SearchQueue *queue, SearchTicket *ticket);
void search_queue_remove(SearchQueue *queue, SearchTicket *ticket);

/* NULL if it is empty. */
SearchTicket *search_queue_take(SearchQueue *queue);
