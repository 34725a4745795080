/* The order of waiting searches. */
#include "ai/search_queue.h"
#include "base/limits.h"
#include "tests/support/check.h"

#define FLOOD 500

static void add_many(SearchQueue *queue, SearchTicket *tickets, int count, gboolean is_one_client,
                     gint64 due_us)
{
    for (int i = 0; i < count; i++) {
        tickets[i] = (SearchTicket){.client = is_one_client ? 1 : 1 + i, .due_us = due_us};
        CHECK(search_queue_add(queue, &tickets[i]));
    }
}

static int searches_before(SearchQueue *queue, SearchTicket *ticket)
{
    CHECK(search_queue_add(queue, ticket));
    int count = 0;
    while (search_queue_take(queue) != ticket)
        count++;
    return count;
}

static void one_clients_urgent_flood_delays_another_by_a_few_searches(void)
{
    SearchQueue queue = {0};
    SearchTicket flood[FLOOD];
    add_many(&queue, flood, FLOOD, TRUE, 1);
    for (int move = 0; move < 50; move++)
        CHECK(searches_before(&queue, &(SearchTicket){.due_us = G_MAXINT64}) <= 3);
}

static void a_short_clock_passes_a_crowd_that_can_wait(void)
{
    SearchQueue queue = {0};
    SearchTicket crowd[FLOOD];
    add_many(&queue, crowd, FLOOD, FALSE, G_MAXINT64);
    for (int move = 0; move < 50; move++)
        CHECK(searches_before(&queue, &(SearchTicket){.due_us = 1}) <= 1);
}

static void clients_that_keep_asking_starve_nobody(void)
{
    SearchQueue queue = {0};
    SearchTicket eager[4];
    add_many(&queue, eager, G_N_ELEMENTS(eager), FALSE, 1);
    SearchTicket patient = {.due_us = G_MAXINT64};
    search_queue_add(&queue, &patient);
    int count = 0;
    for (SearchTicket *next; (next = search_queue_take(&queue)) != &patient && count < 100; count++)
        search_queue_add(&queue, next);
    CHECK(count <= 2 * (int)G_N_ELEMENTS(eager));
}

static void a_full_queue_refuses_only_those_who_are_in_it(void)
{
    SearchQueue queue = {0};
    g_autofree SearchTicket *flood = g_new(SearchTicket, LIMIT_QUEUED_SEARCHES);
    add_many(&queue, flood, LIMIT_QUEUED_SEARCHES, TRUE, 1);
    CHECK(!search_queue_add(&queue, &(SearchTicket){.client = 1}));
    CHECK(search_queue_add(&queue, &(SearchTicket){.client = 2}));
}

SUITE(TEST(one_clients_urgent_flood_delays_another_by_a_few_searches),
      TEST(a_short_clock_passes_a_crowd_that_can_wait),
      TEST(clients_that_keep_asking_starve_nobody),
      TEST(a_full_queue_refuses_only_those_who_are_in_it))
