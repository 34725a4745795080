/* Which engine plays `best` in a game, and analyses its positions. */
#pragma once

#include "ai/engine.h"

/* Plays any game, through game.h alone: a tree search, and an exact search near the end. */
extern const Engine generic_engine;

/* The game's own engine. Without one, the solver if the game is small enough, else the generic. */
const Engine *engine_for(const GameRules *rules);

/* What an outcome is worth to a seat. VALUE_UNKNOWN for OUTCOME_OPEN. */
Value value_of_outcome(Outcome outcome, Seat seat);

/* What the same position is worth to the other seat. */
Value value_reversed(Value value);

/* 0, 0.5 or 1. The value is known. */
double value_score(Value value);

/* "loss", "tie" or "win". NULL for VALUE_UNKNOWN. */
const char *value_name(Value value);
