/* A match whose moves may count from 0 or from 1, and a host that stays in step with both.
 *
 * Only a digit that one reading lacks settles it. Until then the host must play digits that both
 * allow, and never let the client complete a line under one reading alone: the host would not
 * know whether to move or to wait. */
#pragma once

#include "ai/solver.h"
#include "model/level.h"
#include "proto/lab/form.h"

#define N_READINGS 2

typedef struct {
    int n_digits;
    gboolean is_live[N_READINGS]; /* By the number that the reading counts from. */
    Board boards[N_READINGS];
} Guess;

Guess guess_start(int n_digits);

/* Clears the boards, and keeps what is known. */
void guess_next_match(Guess *guess);

gboolean guess_is_settled(const Guess *guess);

/* What the likelier reading counts from, and its board. */
int guess_base(const Guess *guess);
const Board *guess_board(const Guess *guess);

/* How many live readings have the match finished. */
int guess_count_finished(const Guess *guess);

/* MOVE_NONE if this reading has no such cell. */
Move guess_move_of(const Guess *guess, int base, Digits digits);
Digits guess_digits_of(const Guess *guess, int base, Move move);

/* Either side's move. Drops the readings that do not allow it, unless that is all of them: then
 * it returns FALSE and changes nothing. */
gboolean guess_play(Guess *guess, Digits digits);

/* The client has answered for a rematch, so the readings in which it is still to move are wrong. */
void guess_keep_finished(Guess *guess);

/* The host's moves that keep both sides in step, whatever the client does. Both readings are live
 * and open. There is always one if every earlier move of the host's came from here. */
int guess_safe_replies(const Guess *guess, Digits replies[GAME_MAX_MOVES]);

/* The safe reply that the level would choose, under the likelier reading. */
Digits guess_choose_reply(const Guess *guess, Level level, Solver *solver, Rng *rng);
