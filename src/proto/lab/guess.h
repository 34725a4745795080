/* Follows a match whose client may number cells from 0 or from 1. Each is a "reading" with a board
 * of its own. A digit that only one reading allows settles the question. Until then the host must
 * play digits that both allow, and never let the client complete a line under one reading alone:
 * the host would not know whether to move or to wait. */
#pragma once

#include "ai/solver.h"
#include "model/level.h"
#include "proto/lab/move_format.h"

#define N_READINGS 2

typedef struct {
    int n_digits;
    gboolean is_live[N_READINGS]; /* By the number that the reading counts from. */
    Board boards[N_READINGS];
} NumberingGuess;

NumberingGuess guess_start(int n_digits);

/* Clears the boards, and keeps what is known. */
void guess_next_match(NumberingGuess *guess);

gboolean guess_is_settled(const NumberingGuess *guess);

/* What the likelier reading counts from, and its board. */
int guess_base(const NumberingGuess *guess);
const Board *guess_board(const NumberingGuess *guess);

/* The number of remaining readings in which the match is over. */
int guess_count_finished(const NumberingGuess *guess);

/* MOVE_NONE if this reading has no such cell. */
Move guess_move_of(const NumberingGuess *guess, int base, MoveDigits digits);
MoveDigits guess_digits_of(const NumberingGuess *guess, int base, Move move);

/* Either side's move. Drops the readings that do not allow it, unless that is all of them: then
 * it returns FALSE and changes nothing. */
gboolean guess_play(NumberingGuess *guess, MoveDigits digits);

/* The client has answered for a rematch, so the readings in which it is still to move are wrong. */
void guess_keep_finished(NumberingGuess *guess);

/* The host's moves after which the client cannot end the match under one reading alone. Both
 * readings must be possible and unfinished. There is always one if every earlier move of the host's
 * came from here. */
int guess_safe_replies(const NumberingGuess *guess, MoveDigits replies[GAME_MAX_MOVES]);

/* The safe reply that the level would choose, under the likelier reading. */
MoveDigits guess_choose_reply(const NumberingGuess *guess, Level level, Solver *solver, Rng *rng);
