#include "ai/connect4/engine.h"

#include "ai/engines.h"

#include <stdlib.h>

#define TABLE_BITS 22
/* Added to a move's promise: at most this by chance, and this if it wins with the next move. */
#define VARIETY 12
#define QUICK_WIN 10000

C4Position c4_position_of(const Board *board)
{
    C4Position position = {0};
    for (int ply = 0; ply < board->n_moves; ply++)
        position = c4_after(&position, c4_playable(&position) & c4_column(board->moves[ply]));
    return position;
}

static Evaluation proved(Cells cell, Value value)
{
    return (Evaluation){.best = c4_column_of(cell), .value = value, .score = value_score(value)};
}

static int by_falling_promise(const void *one, const void *other)
{
    return ((const C4Move *)other)->promise - ((const C4Move *)one)->promise;
}

static int list_moves(C4Search *search, const C4Position *position, Rng *rng, C4Move *moves)
{
    int n_moves = c4_search_moves(search, position, moves);
    for (C4Move *move = moves; move < moves + n_moves; move++) {
        move->promise += rng ? (int)rng_below(rng, VARIETY) : 0;
        move->promise += c4_safe_moves(&move->position) ? 0 : QUICK_WIN;
    }
    qsort(moves, n_moves, sizeof *moves, by_falling_promise);
    return n_moves;
}

/* The first move that reaches the goal, or NULL. In a stopped search, the first that may. */
static const C4Move *find_move(C4Search *search, const C4Move *moves, int n_moves, Value goal)
{
    for (const C4Move *move = moves; move < moves + n_moves; move++) {
        if (c4_search_reaches(search, move, goal) || search->is_stopped)
            return move;
    }
    return NULL;
}

Evaluation c4_solve(C4Search *search, const C4Position *position, Rng *rng)
{
    if (c4_winning_moves(position))
        return proved(c4_winning_moves(position), VALUE_WIN);
    C4Move moves[C4_COLUMNS];
    int n_moves = list_moves(search, position, rng, moves);
    if (n_moves == 0) {
        Cells playable = c4_playable(position);
        return proved(playable & position->other_threats ?: playable, VALUE_LOSS);
    }

    Value known = c4_book_value(&search->book, position);
    Value lowest = known == VALUE_UNKNOWN ? VALUE_LOSS : known;
    Value highest = known == VALUE_UNKNOWN ? VALUE_WIN : known;
    const C4Move *best = NULL;
    while (highest > VALUE_LOSS && (lowest < highest || !best)) {
        /* The first player wins more often, so that question is asked first: it may be the last. */
        gboolean try_win = highest == VALUE_WIN && (lowest > VALUE_LOSS || position->ply % 2 == 0);
        Value goal = try_win ? VALUE_WIN : VALUE_TIE;
        const C4Move *move = find_move(search, moves, n_moves, goal);
        if (move && search->is_stopped) {
            return (Evaluation){.best = c4_column_of((best ?: move)->cell),
                                .value = VALUE_UNKNOWN,
                                .score = (lowest + highest) / 4.0};
        }
        if (move) {
            best = move;
            lowest = goal;
        } else {
            highest = goal - 1;
        }
    }
    return proved((best ?: moves)->cell, lowest);
}

static void *new_state(void)
{
    return c4_search_new(TABLE_BITS);
}

static void free_state(void *state)
{
    c4_search_free(state);
}

static Evaluation search_board(void *state, const Board *board, guint64 effort, Rng *rng,
                               StopCheck *stop)
{
    C4Position position = c4_position_of(board);
    c4_search_allow(state, effort, stop);
    return c4_solve(state, &position, rng);
}

const Engine connect4_engine = {
    .game = "connect4",
    .effort_per_ms = 5000,
    .is_exact = TRUE,
    .new_state = new_state,
    .free_state = free_state,
    .search = search_board,
};
