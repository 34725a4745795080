/* The cursor on a board: which move a cell stands for, and where the cursor goes next. */
#pragma once

#include "games/game.h"

#define NO_CELL (-1)

/* The move that choosing the cell asks for, legal or not, so that a refusal can give its reason. */
Move cursor_move_at(const GameRules *rules, const GameView *view, int cell);

/* The playable cell that is nearest to this one, or to the middle for NO_CELL. Where a move is
 * a column, that is the lowest free cell. NO_CELL if nothing can be played. */
int cursor_nearest_playable(const GameView *view, int cell);

/* One step, which stops at the edge. Where a move is a column, it goes to the next open one. */
int cursor_step(const GameView *view, int cell, int down, int right);
