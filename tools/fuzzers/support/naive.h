/* The rules a second time, written the plainest way: a position is its text and a move is its name.
 * Nothing is shared with src/games, so that each shows up the other's mistakes. A game that has no
 * naive rules here is held only to a replay by its own rules. */
#pragma once

#include "games/board.h"

#include <glib.h>

typedef struct NaiveRules NaiveRules;

/* Plain bytes. */
typedef struct {
    const GameRules *rules;
    const NaiveRules *naive_rules;
    char position[GAME_POSITION_SIZE];
    int n_moves;
    int last_cell;         /* Of the position, or -1. */
    char small_boards[10]; /* Ultimate's, as a position. */
    Outcome outcome;
    Board replay; /* Only where there are no naive rules. */
} Naive;

Naive naive_start(const GameRules *rules);

/* SEAT_NONE once it is over. */
Seat naive_turn(const Naive *game);

/* Any text, in any case. */
gboolean naive_allows(const Naive *game, const char *move);

/* Fails the input if the move is not allowed. */
void naive_play(Naive *game, const char *move);

/* In the order of the game's move names. */
int naive_legal_moves(const Naive *game, const char *moves[GAME_MAX_MOVES]);

/* One of the legal moves of an open match, for any number. */
const char *naive_pick(const Naive *game, guint choice);

/* Fails the input unless the board has this position, turn and outcome. */
void naive_expect_board(const Naive *game, const Board *board);

/* Plays the board's moves from the start, and expects to arrive at the board. */
Naive naive_replay(const Board *board);
