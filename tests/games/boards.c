#include "tests/games/boards.h"

#include "games/registry.h"
#include "tests/support/check.h"

#include <string.h>

Board board_after(const char *game, const char *moves)
{
    Board board = board_start(games_find(game));
    size_t width = 0;
    for (const char *rest = moves; *rest; rest += width + strspn(rest + width, " ")) {
        width = g_ascii_isalpha(*rest) ? 1 + strspn(rest + 1, G_CSET_DIGITS) : 1;
        g_autofree char *name = g_strndup(rest, width);
        const char *refusal = board_try(&board, name);
        if (refusal)
            FAIL("%s: %s", rest, refusal);
    }
    return board;
}

void board_play_at_random(Board *board, Rng *rng)
{
    Move moves[GAME_MAX_MOVES];
    int n_moves = board_legal_moves(board, moves);
    board_play(board, moves[rng_below(rng, n_moves)]);
}

Board board_near_end(const GameRules *rules, int moves_before, Rng *rng)
{
    Board board = board_start(rules);
    while (board.outcome == OUTCOME_OPEN)
        board_play_at_random(&board, rng);
    return board_rewound(&board, MAX(board.n_moves - moves_before, 0));
}

Outcome outcome_by_minimax(const Board *board)
{
    if (board->outcome != OUTCOME_OPEN)
        return board->outcome;
    Move moves[GAME_MAX_MOVES];
    int n_moves = board_legal_moves(board, moves);
    Outcome best = outcome_won_by(seat_other(board_turn(board)));
    for (int i = 0; i < n_moves && best != outcome_won_by(board_turn(board)); i++) {
        Board next = *board;
        board_play(&next, moves[i]);
        Outcome outcome = outcome_by_minimax(&next);
        if (outcome_winner(outcome) != seat_other(board_turn(board)))
            best = outcome;
    }
    return best;
}
