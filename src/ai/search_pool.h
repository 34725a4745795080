/* Threads that search, so that a main loop never does. Calls are for the thread that made the pool,
 * and answers come from its thread-default main context. Threads start as searches need them. */
#pragma once

#include "ai/strategy.h"

typedef struct SearchPool SearchPool;

typedef void (*SearchDoneFunc)(void *data, guint64 id, int ply, Move move);

typedef struct {
    guint64 id; /* The caller's choice. A search replaces any other with the same id. */
    Board board;
    gint64 budget_ms;
    guint64 seed;
    /* With NULL, the search plays `best` and is answered when its budget ends, waiting included, so
     * a crowded pool plays weaker, not later. Otherwise it borrows this searcher until it is
     * answered or cancelled, and never gives way to another search. */
    Searcher *searcher;
    SearchDoneFunc done;
    void *data;
} SearchRequest;

/* For the house: a few threads at low priority. The callback is search_pool_start()'s. */
SearchPool *search_pool_new(SearchDoneFunc done, void *data);

/* For bots, which must not wait for each other: a thread for every search, at normal priority. */
SearchPool *search_pool_new_for_bots(void);

/* Cancels every search. No call follows. */
void search_pool_free(SearchPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchPool, search_pool_free)

void search_pool_submit(SearchPool *pool, const SearchRequest *request);

/* Submits a search for the house's `best` move. */
void search_pool_start(SearchPool *pool, guint64 match_id, const Board *board, gint64 budget_ms,
                       guint64 seed);

/* No call follows for it. Harmless if there is no such search. */
void search_pool_cancel(SearchPool *pool, guint64 id);
