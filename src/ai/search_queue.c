#include "ai/search_queue.h"

#include "base/limits.h"

static const SearchTicket *latest_of(const SearchQueue *queue, guint client)
{
    for (const GList *link = queue->tickets.tail; link; link = link->prev) {
        if (((const SearchTicket *)link->data)->client == client)
            return link->data;
    }
    return NULL;
}

gboolean search_queue_add(SearchQueue *queue, SearchTicket *ticket)
{
    const SearchTicket *previous = latest_of(queue, ticket->client);
    if (previous && queue->tickets.length >= LIMIT_QUEUED_SEARCHES)
        return FALSE;
    ticket->round = MAX(queue->round, previous ? previous->round : 0) + 1;
    ticket->link = (GList){.data = ticket};
    g_queue_push_tail_link(&queue->tickets, &ticket->link);
    return TRUE;
}

void search_queue_remove(SearchQueue *queue, SearchTicket *ticket)
{
    g_queue_unlink(&queue->tickets, &ticket->link);
}

SearchTicket *search_queue_take(SearchQueue *queue)
{
    SearchTicket *next = g_queue_peek_head(&queue->tickets);
    if (!next)
        return NULL;
    for (const GList *link = queue->tickets.head; link; link = link->next) {
        SearchTicket *ticket = link->data;
        if (queue->is_turn_of_soonest ? ticket->due_us < next->due_us : ticket->round < next->round)
            next = ticket;
    }
    if (!queue->is_turn_of_soonest)
        queue->round = next->round;
    queue->is_turn_of_soonest = !queue->is_turn_of_soonest;
    search_queue_remove(queue, next);
    return next;
}
