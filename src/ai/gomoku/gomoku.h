#pragma once

#include "ai/engine.h"

extern const Engine gomoku_engine;
