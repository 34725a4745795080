/* Finding one's way around a game's view: which move a cell stands for, and where a cursor goes. */
#pragma once

#include "games/game.h"

#define GRID_NO_CELL (-1)

/* The move that choosing the cell asks for, legal or not, so that a refusal can give its reason. */
Move grid_move_at(const GameRules *rules, const GameView *view, int cell);

/* The playable cell that is nearest to this one, or to the middle for GRID_NO_CELL. Where a move is
 * a column, that is the lowest free cell. GRID_NO_CELL if nothing can be played. */
int grid_nearest_playable(const GameView *view, int cell);

/* One step, which stops at the edge. Where a move is a column, it goes to the next open one. */
int grid_step(const GameView *view, int cell, int down, int right);
