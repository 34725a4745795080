#include "bots/arena/schedule.h"

#include "ai/instant.h"

#define TRIAL_OPENINGS 1000
#define PLAYABLE_TRIAL_OPENINGS 20

typedef enum {
    STREAM_FIRST = SEAT_FIRST,
    STREAM_SECOND = SEAT_SECOND,
    STREAM_OPENING,
} SeedStream;

guint schedule_n_pairings(const Schedule *schedule)
{
    return schedule->n_bots * (schedule->n_bots - 1) / 2;
}

guint64 schedule_n_matches(const Schedule *schedule)
{
    return schedule->matches * schedule_n_pairings(schedule);
}

ScheduledMatch schedule_match(const Schedule *schedule, guint64 number)
{
    ScheduledMatch scheduled = {.number = number,
                                .round = number / schedule_n_pairings(schedule),
                                .pairing = number % schedule_n_pairings(schedule)};
    /* The pairings run 0-1, 0-2, 1-2, 0-3 and so on. */
    guint earlier = scheduled.pairing;
    guint later = 1;
    while (earlier >= later)
        earlier -= later++;
    scheduled.bots[scheduled.round % 2] = earlier;
    scheduled.bots[1 - scheduled.round % 2] = later;
    return scheduled;
}

guint64 hash_extend(guint64 hash, guint64 value)
{
    return rng_from_seed(rng_from_seed(hash).state ^ value).state;
}

static guint64 seed_of(const Schedule *schedule, SeedStream stream, guint pairing, guint64 round)
{
    return hash_extend(hash_extend(hash_extend(schedule->seed, stream), pairing), round);
}

guint64 schedule_seed(const Schedule *schedule, const ScheduledMatch *scheduled, Seat seat)
{
    return seed_of(schedule, (SeedStream)seat, scheduled->pairing, scheduled->round);
}

static gboolean try_opening(const GameRules *rules, guint64 plies, Rng *rng, Board *board)
{
    *board = board_start(rules);
    while (board->n_moves < plies && board->outcome == OUTCOME_OPEN) {
        Move moves[GAME_MAX_MOVES];
        int n_moves = board_legal_moves(board, moves);
        board_play(board, moves[rng_below(rng, n_moves)]);
    }
    return plies == 0 || (board->outcome == OUTCOME_OPEN &&
                          !can_win_at_once(rules, &board->state, board_turn(board)));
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

Board schedule_opening(const Schedule *schedule, const ScheduledMatch *scheduled)
{
    gboolean has_opening = schedule->bots[scheduled->bots[SEAT_FIRST]].takes_openings &&
                           schedule->bots[scheduled->bots[SEAT_SECOND]].takes_openings;
    Rng rng =
        rng_from_seed(seed_of(schedule, STREAM_OPENING, scheduled->pairing, scheduled->round / 2));
    Board board;
    while (!try_opening(schedule->rules, has_opening ? schedule->opening_plies : 0, &rng, &board))
        continue;
    return board;
}
