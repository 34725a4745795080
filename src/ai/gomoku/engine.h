/* Gomoku's engine: an alpha-beta search, with the weights that train-gomoku made. */
#pragma once

#include "ai/engine.h"

extern const Engine gomoku_engine;
