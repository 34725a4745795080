#include "bots/arena/plan.h"

#define TRIAL_OPENINGS 1000
#define PLAYABLE_TRIAL_OPENINGS 20

typedef enum {
    STREAM_FIRST = SEAT_FIRST,
    STREAM_SECOND = SEAT_SECOND,
    STREAM_OPENING,
} Stream;

guint plan_pairings(const Plan *plan)
{
    return plan->n_bots * (plan->n_bots - 1) / 2;
}

guint64 plan_total(const Plan *plan)
{
    return plan->matches * plan_pairings(plan);
}

Fixture plan_fixture(const Plan *plan, guint64 number)
{
    Fixture fixture = {.number = number,
                       .round = number / plan_pairings(plan),
                       .pairing = number % plan_pairings(plan)};
    /* The pairings run 0-1, 0-2, 1-2, 0-3 and so on. */
    guint earlier = fixture.pairing;
    guint later = 1;
    while (earlier >= later)
        earlier -= later++;
    fixture.bots[fixture.round % 2] = earlier;
    fixture.bots[1 - fixture.round % 2] = later;
    return fixture;
}

guint64 hash_extend(guint64 hash, guint64 value)
{
    return rng_from_seed(rng_from_seed(hash).state ^ value).state;
}

static guint64 seed_of(const Plan *plan, Stream stream, guint pairing, guint64 round)
{
    return hash_extend(hash_extend(hash_extend(plan->seed, stream), pairing), round);
}

guint64 plan_seed(const Plan *plan, const Fixture *fixture, Seat seat)
{
    return seed_of(plan, (Stream)seat, fixture->pairing, fixture->round);
}

static gboolean mover_wins_at_once(const Board *board)
{
    Move moves[GAME_MAX_MOVES];
    int n_moves = board_legal_moves(board, moves);
    for (int i = 0; i < n_moves; i++) {
        GameState next = board->state;
        if (board->rules->apply(&next, moves[i]) == outcome_won_by(board_turn(board)))
            return TRUE;
    }
    return FALSE;
}

static gboolean try_opening(const GameRules *rules, guint64 plies, Rng *rng, Board *board)
{
    *board = board_start(rules);
    while (board->n_moves < plies && board->outcome == OUTCOME_OPEN) {
        Move moves[GAME_MAX_MOVES];
        int n_moves = board_legal_moves(board, moves);
        board_play(board, moves[rng_below(rng, n_moves)]);
    }
    return plies == 0 || (board->outcome == OUTCOME_OPEN && !mover_wins_at_once(board));
}

gboolean opening_length_is_playable(const GameRules *rules, guint64 plies)
{
    Rng rng = rng_from_seed(0);
    Board board;
    int n_playable = 0;
    for (int i = 0; i < TRIAL_OPENINGS; i++)
        n_playable += try_opening(rules, plies, &rng, &board);
    return n_playable >= PLAYABLE_TRIAL_OPENINGS;
}

Board plan_opening(const Plan *plan, const Fixture *fixture)
{
    gboolean has_opening = plan->bots[fixture->bots[SEAT_FIRST]].takes_openings &&
                           plan->bots[fixture->bots[SEAT_SECOND]].takes_openings;
    Rng rng = rng_from_seed(seed_of(plan, STREAM_OPENING, fixture->pairing, fixture->round / 2));
    Board board;
    while (!try_opening(plan->rules, has_opening ? plan->opening_plies : 0, &rng, &board))
        continue;
    return board;
}
