#include "ai/solver.h"

#include "ai/engines.h"

#include <string.h>

typedef struct {
    const GameRules *rules;
    GameState state;
    Seat mover;
    int n_best;
    int best_score;
    Move best[GAME_MAX_MOVES]; /* Last, because only the first n_best are kept. */
} SolvedPosition;

struct Solver {
    GHashTable *known; /* A set of SolvedPosition, found by rules and state. */
};

static guint hash_position(gconstpointer data)
{
    return (guint)game_state_hash(&((const SolvedPosition *)data)->state, 0);
}

static gboolean same_position(gconstpointer a, gconstpointer b)
{
    const SolvedPosition *one = a;
    const SolvedPosition *other = b;
    return one->rules == other->rules && one->mover == other->mover &&
           memcmp(one->state.bytes, other->state.bytes, GAME_STATE_BYTES) == 0;
}

Solver *solver_new(void)
{
    Solver *solver = g_new0(Solver, 1);
    solver->known = g_hash_table_new_full(hash_position, same_position, g_free, NULL);
    return solver;
}

void solver_free(Solver *solver)
{
    g_hash_table_unref(solver->known);
    g_free(solver);
}

static const SolvedPosition *solve(Solver *solver, const Board *board)
{
    g_assert(board->rules->is_solved);
    SolvedPosition solved = {
        .rules = board->rules, .state = board->state, .mover = board_turn(board)};
    const SolvedPosition *known = g_hash_table_lookup(solver->known, &solved);
    if (known)
        return known;

    Move moves[GAME_MAX_MOVES];
    int n_moves = board_legal_moves(board, moves);
    solved.best_score = G_MININT;
    for (int i = 0; i < n_moves; i++) {
        int score = solver_score(solver, board, moves[i]);
        if (score > solved.best_score) {
            solved.best_score = score;
            solved.n_best = 0;
        }
        if (score == solved.best_score)
            solved.best[solved.n_best++] = moves[i];
    }
    SolvedPosition *kept = g_memdup2(&solved, offsetof(SolvedPosition, best) + solved.n_best);
    g_hash_table_add(solver->known, kept);
    return kept;
}

int solver_score(Solver *solver, const Board *board, Move move)
{
    Board next = *board;
    board_play(&next, move);
    if (next.outcome == OUTCOME_TIE)
        return 0;
    if (next.outcome != OUTCOME_OPEN)
        return outcome_winner(next.outcome) == board_turn(board) ? GAME_MAX_MOVES : -GAME_MAX_MOVES;
    /* Each move on the way takes the score one step towards a tie. */
    int score = -solve(solver, &next)->best_score;
    return score - (score > 0) + (score < 0);
}

int solver_best_moves(Solver *solver, const Board *board, Move moves[GAME_MAX_MOVES])
{
    const SolvedPosition *solved = solve(solver, board);
    memcpy(moves, solved->best, solved->n_best);
    return solved->n_best;
}

static void *new_state(void)
{
    return solver_new();
}

static void free_state(void *solver)
{
    solver_free(solver);
}

static Evaluation search(void *solver, const Board *board, guint64 effort, Rng *rng,
                         StopCheck *stop)
{
    const SolvedPosition *solved = solve(solver, board);
    Value value = VALUE_TIE + (solved->best_score > 0) - (solved->best_score < 0);
    return (Evaluation){.best = solved->best[rng_below(rng, solved->n_best)],
                        .value = value,
                        .score = value_score(value)};
}

const Engine solver_engine = {
    .effort_per_ms = 1,
    .is_exact = TRUE,
    .new_state = new_state,
    .free_state = free_state,
    .search = search,
};
