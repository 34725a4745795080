/* Alpha-beta search for Ultimate, guided by the network. */
#pragma once

#include "ai/engine.h"
#include "ai/ultimate/network.h"

typedef struct UltimateSearch UltimateSearch;

/* The network must stay as it is while the search lives. The table has 2^table_bits entries. */
UltimateSearch *ultimate_search_new(const Network *network, const Kernels *kernels, int table_bits);
void ultimate_search_free(UltimateSearch *search);

/* As an Engine's search. A unit of effort is a look at a move, or a visit to a position. */
Evaluation ultimate_search(UltimateSearch *search, const Position *position, guint64 effort,
                           StopCheck *stop);
