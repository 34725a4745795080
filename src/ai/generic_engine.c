/* The engine of a game that has none of its own. Its unit of effort is one simulation. */
#include "ai/endgame.h"
#include "ai/engines.h"
#include "ai/mcts.h"

#define SIMULATIONS_PER_MS 1000
#define EXACT_POSITIONS_PER_SIMULATION 4
#define FIRST_ROUND_SIMULATIONS 4096
#define ENDGAME_FROM_PERCENT 40 /* Of the longest match. */

typedef struct {
    Mcts *tree;
    Endgame *endgame; /* NULL until a search nears the end. */
} GenericState;

static void *new_state(void)
{
    GenericState *state = g_new0(GenericState, 1);
    state->tree = mcts_new(LIMIT_TREE_BYTES);
    return state;
}

static void free_state(void *data)
{
    GenericState *state = data;
    mcts_free(state->tree);
    g_free(state->endgame);
    g_free(state);
}

static gboolean is_finished(const GenericState *state, StopCheck *stop)
{
    return mcts_is_decided(state->tree) || stop_is_requested(stop);
}

/* Tries the moves in the tree's order of preference, and tells the tree what it proves. */
static void prove(GenericState *state, const Board *board, guint64 positions, StopCheck *stop)
{
    while (!is_finished(state, stop)) {
        if (!state->endgame)
            state->endgame = endgame_new();
        Move move = mcts_best_unproved(state->tree);
        Board next = *board;
        board_play(&next, move);
        Outcome outcome = endgame_solve(state->endgame, &next, &positions, stop);
        if (outcome == OUTCOME_OPEN)
            return;
        mcts_prove_move(state->tree, move, outcome);
    }
}

/* Sampling and proving take turns, in rounds that double, since the time is not known ahead. */
static Evaluation search(void *data, const Board *board, guint64 effort, Rng *rng, StopCheck *stop)
{
    GenericState *state = data;
    mcts_set_root(state->tree, board, rng);
    gboolean end_is_near = board->n_moves * 100 >= board->rules->max_moves * ENDGAME_FROM_PERCENT;
    guint64 left = CLAMP(effort, 1, LIMIT_MCTS_SIMULATIONS);
    guint64 round = MIN(FIRST_ROUND_SIMULATIONS, left);
    do {
        mcts_search(state->tree, round, rng, stop);
        if (end_is_near)
            prove(state, board, round * EXACT_POSITIONS_PER_SIMULATION, stop);
        left -= round;
        round = MIN(round * 2, left);
    } while (left > 0 && !is_finished(state, stop));

    Value value = value_of_outcome(mcts_proof(state->tree), board_turn(board));
    return (Evaluation){.best = mcts_best_move(state->tree),
                        .value = value,
                        .score =
                            value == VALUE_UNKNOWN ? mcts_score(state->tree) : value_score(value)};
}

const Engine generic_engine = {
    .effort_per_ms = SIMULATIONS_PER_MS,
    .new_state = new_state,
    .free_state = free_state,
    .search = search,
};
