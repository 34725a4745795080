#include "ai/ultimate/engine.h"

#include "ai/ultimate/search.h"
#include "base/embed.h"

#include <math.h>

#define TABLE_BITS 19
#define VARIED_PLIES 8
/* The network learned from hasty matches. In careful ones, a lead is safer: the odds of winning
 * are those that it gives, to this power. */
#define ODDS_POWER 2

/* Made by train-ultimate: see docs/performance.md. */
EMBED_FILE(ultimate_weights, "src/ai/ultimate/weights.bin");

typedef struct {
    Network network;
    UltimateSearch *search;
} State;

void ultimate_load_network(Network *network)
{
    const gint16 *stored = (const gint16 *)ultimate_weights;
    gint16 *numbers = (gint16 *)network;
    g_assert(ultimate_weights_end - ultimate_weights == sizeof *network);
    for (size_t i = 0; i < sizeof *network / sizeof *numbers; i++)
        numbers[i] = GINT16_FROM_LE(stored[i]);
}

static void *new_state(void)
{
    State *state = g_aligned_alloc(1, sizeof *state, _Alignof(State));
    ultimate_load_network(&state->network);
    state->search = ultimate_search_new(&state->network, ultimate_fastest_kernels(), TABLE_BITS);
    return state;
}

static void free_state(void *data)
{
    State *state = data;
    ultimate_search_free(state->search);
    g_aligned_free(state);
}

static Move turned_move(int symmetry, Move move)
{
    return turned_place(symmetry, move / NINE) * NINE + turned_place(symmetry, move % NINE);
}

/* The network sees a turned board a little differently, which varies the openings at no cost.
 * Later the board stays as it is, so that the table serves from move to move. */
static Evaluation search(void *data, const Board *board, guint64 effort, Rng *rng, StopCheck *stop)
{
    State *state = data;
    int symmetry = board->n_moves < VARIED_PLIES ? rng_below(rng, N_SYMMETRIES) : 0;
    Position position = position_start();
    for (int ply = 0; ply < board->n_moves; ply++)
        position_play(&position, turned_move(symmetry, board->moves[ply]));
    Evaluation found = ultimate_search(state->search, &position, effort, stop);
    Move move = 0;
    while (turned_move(symmetry, move) != found.best)
        move++;
    found.best = move;
    double winning = pow(found.score, ODDS_POWER), losing = pow(1 - found.score, ODDS_POWER);
    found.score = winning / (winning + losing);
    return found;
}

const Engine ultimate_engine = {
    .game = "ultimate",
    .effort_per_ms = 8000,
    .new_state = new_state,
    .free_state = free_state,
    .search = search,
};
