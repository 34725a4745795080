/* One play of a game: the moves so far, and the state that they lead to. Plain bytes. */
#pragma once

#include "games/game.h"

typedef struct {
    const GameRules *rules;
    GameState state;
    Outcome outcome;
    uint8_t n_moves;
    Move moves[GAME_MAX_MOVES];
} Board;

Board board_start(const GameRules *rules);

/* SEAT_NONE once the rules have ended the match. */
Seat board_turn(const Board *board);

/* SEAT_NONE before the first move. */
Seat board_last_mover(const Board *board);

int board_legal_moves(const Board *board, Move moves[GAME_MAX_MOVES]);

/* Why the move cannot be played now, or NULL if it can. Takes any value, MOVE_NONE included. */
const char *board_refusal(const Board *board, Move move);

/* The move must be legal. */
void board_play(Board *board, Move move);

/* Plays a move from outside. Returns the refusal, or NULL once it is played. */
const char *board_try(Board *board, const char *move_name);

/* The board as it stood after its first moves. */
Board board_rewound(const Board *board, int n_moves);

const char *board_move_name(const Board *board, int ply);
void board_write_position(const Board *board, char position[GAME_POSITION_SIZE]);
void board_view(const Board *board, GameView *view);
