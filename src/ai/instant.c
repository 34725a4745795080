#include "ai/instant.h"

#include "ai/medium.h"

gboolean level_is_instant(Level level, const GameRules *rules)
{
    return level != LEVEL_BEST || rules->is_solved;
}

gboolean can_win_at_once(const GameRules *rules, const GameState *state, Seat mover)
{
    if (rules->can_win_at_once)
        return rules->can_win_at_once(state);
    Move moves[GAME_MAX_MOVES];
    int n_moves = rules->legal_moves(state, moves);
    for (int i = 0; i < n_moves; i++) {
        GameState next = *state;
        if (rules->apply(&next, moves[i]) == outcome_won_by(mover))
            return TRUE;
    }
    return FALSE;
}

typedef enum {
    SAFETY_LOSES,
    SAFETY_ALLOWS_A_WIN,
    SAFETY_SAFE,
    SAFETY_WINS,
} MoveSafety;

static MoveSafety safety_of(const Board *board, Move move)
{
    Seat mover = board_turn(board);
    GameState next = board->state;
    Outcome outcome = board->rules->apply(&next, move);
    if (outcome == OUTCOME_OPEN && can_win_at_once(board->rules, &next, seat_other(mover)))
        return SAFETY_ALLOWS_A_WIN;
    if (outcome_winner(outcome) == SEAT_NONE)
        return SAFETY_SAFE;
    return outcome_winner(outcome) == mover ? SAFETY_WINS : SAFETY_LOSES;
}

int easy_moves(const Board *board, Move moves[GAME_MAX_MOVES])
{
    int n_legal = board_legal_moves(board, moves);
    int n_kept = 0;
    MoveSafety best = SAFETY_LOSES;
    for (int i = 0; i < n_legal; i++) {
        MoveSafety safety = safety_of(board, moves[i]);
        if (safety > best) {
            best = safety;
            n_kept = 0;
        }
        if (safety == best)
            moves[n_kept++] = moves[i];
    }
    return n_kept;
}

Move instant_move(Level level, const Board *board, Solver *solver, Rng *rng)
{
    Move moves[GAME_MAX_MOVES] = {0};
    int n_moves = 0;
    switch (level) {
    case LEVEL_RANDOM:
        n_moves = board_legal_moves(board, moves);
        break;
    case LEVEL_EASY:
        n_moves = easy_moves(board, moves);
        break;
    case LEVEL_MEDIUM:
        n_moves = easy_moves(board, moves);
        return medium_choose(board, moves, n_moves, rng);
    case LEVEL_BEST:
        n_moves = solver_best_moves(solver, board, moves);
        break;
    }
    g_assert(n_moves > 0);
    return moves[rng_below(rng, n_moves)];
}
