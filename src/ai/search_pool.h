/* Threads that search for the house's `best` moves, so that the game loop never does. Bounded in
 * threads, queue, time and memory. Calls are for the thread that made the pool. */
#pragma once

#include "games/board.h"

#include <glib.h>

typedef struct SearchPool SearchPool;

/* Called from the thread-default main context of search_pool_new()'s caller. */
typedef void (*SearchDoneFunc)(void *data, guint64 match_id, int ply, Move move);

/* Threads start with the first search. */
SearchPool *search_pool_new(SearchDoneFunc done, void *data);

/* Cancels every search. No call follows. */
void search_pool_free(SearchPool *pool);

/* One search a match at a time. The budget includes the wait for a thread, so a crowded pool
 * plays weaker, not later. */
void search_pool_start(SearchPool *pool, guint64 match_id, const Board *board, gint64 budget_ms,
                       guint64 seed);

/* No call follows for it. Harmless if the match has no search. */
void search_pool_cancel(SearchPool *pool, guint64 match_id);
