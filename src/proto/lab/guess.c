#include "proto/lab/guess.h"

#include "ai/quick.h"
#include "games/registry.h"

#define SIDE_CELLS 3
#define CELLS (SIDE_CELLS * SIDE_CELLS)

Guess guess_start(int n_digits)
{
    Guess guess = {.n_digits = n_digits, .is_live = {TRUE, TRUE}};
    guess_next_match(&guess);
    return guess;
}

void guess_next_match(Guess *guess)
{
    guess->boards[0] = guess->boards[1] = board_start(&tictactoe_rules);
}

gboolean guess_is_settled(const Guess *guess)
{
    return guess->is_live[0] != guess->is_live[1];
}

/* Most programs count single digits from 1, and pairs from 0. */
int guess_base(const Guess *guess)
{
    return guess_is_settled(guess) ? guess->is_live[1] : guess->n_digits == 1;
}

const Board *guess_board(const Guess *guess)
{
    return &guess->boards[guess_base(guess)];
}

int guess_count_finished(const Guess *guess)
{
    int count = 0;
    for (int base = 0; base < N_READINGS; base++)
        count += guess->is_live[base] && guess->boards[base].outcome != OUTCOME_OPEN;
    return count;
}

Move guess_move_of(const Guess *guess, int base, Digits digits)
{
    if (guess->n_digits == 1)
        return digits >= base && digits - base < CELLS ? (Move)(digits - base) : MOVE_NONE;
    int row = digits / 10 - base;
    int column = digits % 10 - base;
    if (MIN(row, column) < 0 || MAX(row, column) >= SIDE_CELLS)
        return MOVE_NONE;
    return (Move)(row * SIDE_CELLS + column);
}

Digits guess_digits_of(const Guess *guess, int base, Move move)
{
    if (guess->n_digits == 1)
        return move + base;
    return (move / SIDE_CELLS + base) * 10 + move % SIDE_CELLS + base;
}

static gboolean allows(const Guess *guess, int base, Digits digits)
{
    return guess->is_live[base] &&
           !board_refusal(&guess->boards[base], guess_move_of(guess, base, digits));
}

gboolean guess_play(Guess *guess, Digits digits)
{
    if (!allows(guess, 0, digits) && !allows(guess, 1, digits))
        return FALSE;
    for (int base = 0; base < N_READINGS; base++) {
        guess->is_live[base] = allows(guess, base, digits);
        if (guess->is_live[base])
            board_play(&guess->boards[base], guess_move_of(guess, base, digits));
    }
    return TRUE;
}

void guess_keep_finished(Guess *guess)
{
    for (int base = 0; base < N_READINGS; base++)
        guess->is_live[base] &= guess->boards[base].outcome != OUTCOME_OPEN;
}

/* The moves that settle nothing. */
static int shared_moves(const Guess *guess, Digits moves[GAME_MAX_MOVES])
{
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        Digits digits = guess_digits_of(guess, 0, (Move)cell);
        if (allows(guess, 0, digits) && allows(guess, 1, digits))
            moves[count++] = digits;
    }
    return count;
}

static Guess after(const Guess *guess, Digits digits)
{
    Guess next = *guess;
    guess_play(&next, digits);
    return next;
}

static gboolean is_safe_reply(const Guess *guess, Digits reply);

static gboolean can_stay_in_step(const Guess *guess)
{
    if (guess_count_finished(guess) > 0)
        return guess_count_finished(guess) == N_READINGS;
    Digits replies[GAME_MAX_MOVES];
    for (int i = shared_moves(guess, replies) - 1; i >= 0; i--) {
        if (is_safe_reply(guess, replies[i]))
            return TRUE;
    }
    return FALSE;
}

/* After a line of the host's own there are no shared moves: the client's next message, a move or
 * an answer, settles the reading. */
static gboolean is_safe_reply(const Guess *guess, Digits reply)
{
    Guess replied = after(guess, reply);
    Digits moves[GAME_MAX_MOVES];
    for (int i = shared_moves(&replied, moves) - 1; i >= 0; i--) {
        Guess moved = after(&replied, moves[i]);
        if (!can_stay_in_step(&moved))
            return FALSE;
    }
    return TRUE;
}

int guess_safe_replies(const Guess *guess, Digits replies[GAME_MAX_MOVES])
{
    int n_shared = shared_moves(guess, replies);
    int count = 0;
    for (int i = 0; i < n_shared; i++) {
        if (is_safe_reply(guess, replies[i]))
            replies[count++] = replies[i];
    }
    return count;
}

/* The likelier reading decides, and the other breaks its ties. */
static int score_reply(const Guess *guess, Digits reply, Solver *solver)
{
    int scores[N_READINGS];
    for (int base = 0; base < N_READINGS; base++)
        scores[base] =
            solver_score(solver, &guess->boards[base], guess_move_of(guess, base, reply));
    return scores[guess_base(guess)] * G_MAXINT16 + scores[!guess_base(guess)];
}

Digits guess_choose_reply(const Guess *guess, Level level, Solver *solver, Rng *rng)
{
    Digits replies[GAME_MAX_MOVES];
    int count = guess_safe_replies(guess, replies);
    g_assert(count > 0);
    Move wish =
        level == LEVEL_BEST ? MOVE_NONE : quick_choose(level, guess_board(guess), NULL, rng);

    Digits chosen = 0;
    int best = G_MININT;
    uint32_t n_equal = 0;
    for (int i = 0; i < count; i++) {
        int score = level == LEVEL_BEST
                        ? score_reply(guess, replies[i], solver)
                        : guess_move_of(guess, guess_base(guess), replies[i]) == wish;
        if (score > best) {
            best = score;
            n_equal = 0;
        }
        if (score == best && rng_below(rng, ++n_equal) == 0)
            chosen = replies[i];
    }
    return chosen;
}
