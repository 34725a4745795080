/* Threads that search, so that a main loop never does. Calls are for the thread that made the pool,
 * and answers come from its thread-default main context. Threads start as searches need them. */
#pragma once

#include "ai/review.h"
#include "ai/strategy.h"

typedef struct SearchPool SearchPool;

typedef struct {
    guint64 id;
    int ply;
    Move move;           /* MOVE_NONE for a review. */
    gboolean is_hurried; /* The house made less than its full effort, and proved nothing. */
} SearchResult;

typedef void (*SearchDoneFunc)(void *data, const SearchResult *result);

/* A request with neither a searcher nor a review is the house's: it plays `best` with a fixed
 * effort, however long it waits for a thread. */
typedef struct {
    guint64 id; /* The caller's choice. A search replaces any other with the same id. */
    Board board;
    /* From now, waiting included. A search that is still waiting then is not answered sooner, so a
     * caller with a deadline keeps it itself. */
    gint64 budget_ms;
    guint64 seed;
    guint client;       /* Clients take turns, however many searches each has waiting. */
    gboolean may_hurry; /* While others wait, the house makes a smaller effort for this one. */
    /* Either is borrowed until the search is answered or cancelled. */
    Searcher *searcher; /* Chooses the move. */
    Review *review;     /* Is judged, in place of the board. */
    SearchDoneFunc done;
    void *data;
} SearchRequest;

/* A thread for every core but one, at low priority. */
SearchPool *search_pool_new_for_house(void);

/* For bots, which must not wait for each other: a thread for every search, at normal priority. */
SearchPool *search_pool_new_for_bots(void);

/* One thread, which gives way even to the house. Calls and answers belong to this context. */
SearchPool *search_pool_new_for_reviews(GMainContext *context);

/* Cancels every search. No call follows. */
void search_pool_free(SearchPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchPool, search_pool_free)

void search_pool_submit(SearchPool *pool, const SearchRequest *request);

/* No call follows for it. Harmless if there is no such search. */
void search_pool_cancel(SearchPool *pool, guint64 id);

/* The searches that have not been answered. */
guint search_pool_count(const SearchPool *pool);
