#include "tools/train/gomoku/self_play.h"

#include "games/registry.h"

#include <math.h>

#define OPENING_SPREAD 5 /* An opening's stones lie in a square this wide. */
#define TRAINING_BALANCE 0.3
#define STRAY_ONE_IN 12   /* A search mostly weighs positions that a poor move has led to. */
#define LATER_SHARE 0.7F  /* Of a position's target: the rest is its own search's score. */
#define LONGEST_MATCH 120 /* Little is learned from a nearly full board. */

static Evaluation evaluate(GomokuSearch *search, const Board *board, guint64 effort, Rng *rng)
{
    return gomoku_search_run(search, board, effort, rng, &(StopCheck){0});
}

Board balanced_opening(GomokuSearch *search, guint64 effort, double balance, Rng *rng)
{
    for (;;) {
        Board board = board_start(games_find("gomoku"));
        guint32 top = 2 + rng_below(rng, SIDE - OPENING_SPREAD - 3);
        guint32 left = 2 + rng_below(rng, SIDE - OPENING_SPREAD - 3);
        for (guint32 n_stones = 3 + rng_below(rng, 4); board.n_moves < n_stones;) {
            guint32 row = top + rng_below(rng, OPENING_SPREAD);
            Move move = (Move)(row * SIDE + left + rng_below(rng, OPENING_SPREAD));
            if (!board_refusal(&board, move))
                board_play(&board, move);
        }
        /* A glance turns most of them down. */
        if (fabs(evaluate(search, &board, effort / 30, rng).score - 0.5) < 2 * balance &&
            fabs(evaluate(search, &board, effort, rng).score - 0.5) < balance)
            return board;
    }
}

/* A cell that makes something for either seat, unless a few tries find none. */
static Move stray_move(const GomokuSearch *search, const Board *board, Move best, Rng *rng)
{
    GomokuPosition position;
    position_from_board(&position, gomoku_search_tables(search), board);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (position_count(&position, seat, THREAT_FIVE) ||
            position_count(&position, seat, THREAT_OPEN_FOUR))
            return best;
    }
    for (int i = 0; i < N_CELLS; i++) {
        Move cell = (Move)rng_below(rng, N_CELLS);
        Shape shape = position.shapes[cell][rng_below(rng, 2)];
        if (!position.is_taken[cell] && shape_pattern(shape, i % N_DIRECTIONS) >= PATTERN_WIDE_TWO)
            return cell;
    }
    return best;
}

void self_play(GomokuSearch *search, guint64 effort, Rng *rng, TrainingMatch *match)
{
    Board *board = &match->board;
    *board = balanced_opening(search, effort, TRAINING_BALANCE, rng);
    match->first_searched = board->n_moves;
    while (board->outcome == OUTCOME_OPEN && board->n_moves < LONGEST_MATCH) {
        Evaluation found = evaluate(search, board, effort, rng);
        match->best[board->n_moves] = found.best;
        match->target[board->n_moves] = (float)found.score;
        gboolean strays = found.value == VALUE_UNKNOWN && rng_below(rng, STRAY_ONE_IN) == 0;
        board_play(board, strays ? stray_move(search, board, found.best, rng) : found.best);
    }
    for (int ply = board->n_moves - 2; ply >= match->first_searched; ply--) {
        if (board->moves[ply] == match->best[ply])
            match->target[ply] += LATER_SHARE * (1 - match->target[ply + 1] - match->target[ply]);
    }
}
