/* Alpha-beta for Gomoku. Its effort is the number of moves that it tries. */
#pragma once

#include "ai/engine.h"
#include "ai/gomoku/patterns.h"

typedef struct GomokuSearch GomokuSearch;

GomokuSearch *gomoku_search_new(const GomokuWeights *weights); /* Freed with g_free(). */
const PatternTables *gomoku_search_tables(const GomokuSearch *search);

/* As Engine.search. */
Evaluation gomoku_search_run(GomokuSearch *search, const Board *board, guint64 effort, Rng *rng,
                             StopCheck *stop);
