/* Ultimate's own engine: an alpha-beta search, with a small network that learned by self-play. */
#pragma once

#include "ai/engine.h"
#include "ai/ultimate/network.h"

extern const Engine ultimate_engine;

/* The weights that are built into the program. */
void ultimate_load_network(Network *network);
