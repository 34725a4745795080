#include "proto/lab/guess.h"

#include "ai/instant.h"
#include "games/registry.h"

#define SIDE_CELLS 3
#define CELLS (SIDE_CELLS * SIDE_CELLS)

NumberingGuess guess_start(int n_digits)
{
    NumberingGuess guess = {.n_digits = n_digits, .is_live = {TRUE, TRUE}};
    guess_next_match(&guess);
    return guess;
}

void guess_next_match(NumberingGuess *guess)
{
    guess->boards[0] = guess->boards[1] = board_start(&tictactoe_rules);
}

gboolean guess_is_settled(const NumberingGuess *guess)
{
    return guess->is_live[0] != guess->is_live[1];
}

/* Most programs count single digits from 1, and pairs from 0. */
int guess_base(const NumberingGuess *guess)
{
    return guess_is_settled(guess) ? guess->is_live[1] : guess->n_digits == 1;
}

const Board *guess_board(const NumberingGuess *guess)
{
    return &guess->boards[guess_base(guess)];
}

int guess_count_finished(const NumberingGuess *guess)
{
    int count = 0;
    for (int base = 0; base < N_READINGS; base++)
        count += guess->is_live[base] && guess->boards[base].outcome != OUTCOME_OPEN;
    return count;
}

Move guess_move_of(const NumberingGuess *guess, int base, MoveDigits digits)
{
    if (guess->n_digits == 1)
        return digits >= base && digits - base < CELLS ? (Move)(digits - base) : MOVE_NONE;
    int row = digits / 10 - base;
    int column = digits % 10 - base;
    if (MIN(row, column) < 0 || MAX(row, column) >= SIDE_CELLS)
        return MOVE_NONE;
    return (Move)(row * SIDE_CELLS + column);
}

MoveDigits guess_digits_of(const NumberingGuess *guess, int base, Move move)
{
    if (guess->n_digits == 1)
        return move + base;
    return (move / SIDE_CELLS + base) * 10 + move % SIDE_CELLS + base;
}

static gboolean allows(const NumberingGuess *guess, int base, MoveDigits digits)
{
    return guess->is_live[base] &&
           !board_refusal(&guess->boards[base], guess_move_of(guess, base, digits));
}

gboolean guess_play(NumberingGuess *guess, MoveDigits digits)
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

void guess_keep_finished(NumberingGuess *guess)
{
    for (int base = 0; base < N_READINGS; base++)
        guess->is_live[base] &= guess->boards[base].outcome != OUTCOME_OPEN;
}

/* Lists the moves that are legal under both readings. */
static int shared_moves(const NumberingGuess *guess, MoveDigits moves[GAME_MAX_MOVES])
{
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        MoveDigits digits = guess_digits_of(guess, 0, (Move)cell);
        if (allows(guess, 0, digits) && allows(guess, 1, digits))
            moves[count++] = digits;
    }
    return count;
}

static NumberingGuess after(const NumberingGuess *guess, MoveDigits digits)
{
    NumberingGuess next = *guess;
    guess_play(&next, digits);
    return next;
}

static gboolean is_safe_reply(const NumberingGuess *guess, MoveDigits reply);

static gboolean has_safe_continuation(const NumberingGuess *guess)
{
    if (guess_count_finished(guess) > 0)
        return guess_count_finished(guess) == N_READINGS;
    MoveDigits replies[GAME_MAX_MOVES];
    for (int i = shared_moves(guess, replies) - 1; i >= 0; i--) {
        if (is_safe_reply(guess, replies[i]))
            return TRUE;
    }
    return FALSE;
}

/* After a line of the host's own there are no shared moves: the client's next message, a move or
 * an answer, settles the reading. */
static gboolean is_safe_reply(const NumberingGuess *guess, MoveDigits reply)
{
    NumberingGuess replied = after(guess, reply);
    MoveDigits moves[GAME_MAX_MOVES];
    for (int i = shared_moves(&replied, moves) - 1; i >= 0; i--) {
        NumberingGuess moved = after(&replied, moves[i]);
        if (!has_safe_continuation(&moved))
            return FALSE;
    }
    return TRUE;
}

int guess_safe_replies(const NumberingGuess *guess, MoveDigits replies[GAME_MAX_MOVES])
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
static int score_reply(const NumberingGuess *guess, MoveDigits reply, Solver *solver)
{
    int scores[N_READINGS];
    for (int base = 0; base < N_READINGS; base++)
        scores[base] =
            solver_score(solver, &guess->boards[base], guess_move_of(guess, base, reply));
    return scores[guess_base(guess)] * G_MAXINT16 + scores[!guess_base(guess)];
}

MoveDigits guess_choose_reply(const NumberingGuess *guess, Level level, Solver *solver, Rng *rng)
{
    MoveDigits replies[GAME_MAX_MOVES];
    int count = guess_safe_replies(guess, replies);
    g_assert(count > 0);
    Move preferred =
        level == LEVEL_BEST ? MOVE_NONE : instant_move(level, guess_board(guess), NULL, rng);

    MoveDigits chosen = 0;
    int best = G_MININT;
    uint32_t n_equal = 0;
    for (int i = 0; i < count; i++) {
        int score = level == LEVEL_BEST
                        ? score_reply(guess, replies[i], solver)
                        : guess_move_of(guess, guess_base(guess), replies[i]) == preferred;
        if (score > best) {
            best = score;
            n_equal = 0;
        }
        if (score == best && rng_below(rng, ++n_equal) == 0)
            chosen = replies[i];
    }
    return chosen;
}
