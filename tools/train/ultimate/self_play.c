#include "tools/train/ultimate/self_play.h"

#include <math.h>

/* Some moves are random, so that no two matches are alike. */
#define OPENING_PLIES 10
#define RANDOM_SHARE_IN_OPENING 0.3
#define RANDOM_SHARE 0.03
/* A search mostly meets positions that follow poor moves, so some samples leave the match. */
#define DETOUR_SHARE 0.4
#define MAX_DETOUR 3
#define PROVED_SHARE 0.4 /* Of the proved positions, those that are kept. */
#define LAMBDA 0.7       /* The weight of the rest of the match in a target, as in TD(lambda). */

static Move random_move(const Position *position, Rng *rng)
{
    Move moves[N_CELLS] = {0};
    return moves[rng_below(rng, position_moves(position, moves))];
}

static void add_sample(GArray *samples, const Position *position, const Evaluation *found,
                       double target, Rng *rng)
{
    const LargeBoard *large = &position->large;
    Seat me = position_turn(position);
    /* The network is never asked about a position that one move wins. */
    if (ultimate_completing[large->won[me]] & large->threats[me] &
        allowed_boards(large->closed, large->forced))
        return;
    if (found->value != VALUE_UNKNOWN && rng_fraction(rng) > PROVED_SHARE)
        return;
    Sample sample = {.forced = large->forced,
                     .searched = lround(found->score * G_MAXUINT16),
                     .target = lround(target * G_MAXUINT16)};
    for (int board = 0; board < NINE; board++)
        sample.patterns[board] =
            pattern_of(position->marks[me][board], position->marks[seat_other(me)][board]);
    g_array_append_val(samples, sample);
}

static void add_detour(UltimateSearch *search, Position position, guint64 effort, Rng *rng,
                       GArray *samples)
{
    for (int left = 1 + rng_below(rng, MAX_DETOUR); left > 0; left--)
        if (position_play(&position, random_move(&position, rng)) != OUTCOME_OPEN)
            return;
    Evaluation found = ultimate_search(search, &position, effort / 2, &(StopCheck){0});
    add_sample(samples, &position, &found, found.score, rng);
}

void self_play(UltimateSearch *search, guint64 effort, Rng *rng, GArray *samples)
{
    struct {
        Position position;
        Evaluation found;
        bool is_followed; /* The match went on with the move that was found. */
    } turns[N_CELLS];
    Position position = position_start();
    for (Outcome outcome = OUTCOME_OPEN; outcome == OUTCOME_OPEN;) {
        int ply = position.ply;
        Evaluation found = ultimate_search(search, &position, effort, &(StopCheck){0});
        if (rng_fraction(rng) < DETOUR_SHARE)
            add_detour(search, position, effort, rng, samples);
        double share = ply < OPENING_PLIES ? RANDOM_SHARE_IN_OPENING : RANDOM_SHARE;
        Move move = rng_fraction(rng) < share ? random_move(&position, rng) : found.best;
        turns[ply].position = position;
        turns[ply].found = found;
        outcome = position_play(&position, move);
        turns[ply].is_followed = move == found.best && outcome == OUTCOME_OPEN;
    }
    double target = 0;
    for (int ply = position.ply - 1; ply >= 0; ply--) {
        const Evaluation *found = &turns[ply].found;
        double lambda = turns[ply].is_followed && found->value == VALUE_UNKNOWN ? LAMBDA : 0;
        target = (1 - lambda) * found->score + lambda * (1 - target);
        add_sample(samples, &turns[ply].position, found, target, rng);
    }
}
