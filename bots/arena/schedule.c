#include "bots/arena/schedule.h"

#include "ai/instant.h"
#include "bots/arena/openings.h"

#define TRIAL_OPENINGS 1000
#define PLAYABLE_TRIAL_OPENINGS 20

typedef enum {
    STREAM_FIRST = SEAT_FIRST,
    STREAM_SECOND = SEAT_SECOND,
    STREAM_OPENING,
} SeedStream;

guint schedule_find_bot(const Schedule *schedule, const char *name)
{
    for (guint bot = 0; bot < schedule->n_bots; bot++) {
        if (name_equal(schedule->bots[bot].name, name))
            return bot;
    }
    return NO_ENTRANT;
}

TournamentRules schedule_tournament_rules(const Schedule *schedule)
{
    return (TournamentRules){.format = schedule->format,
                             .n_rounds = (guint)schedule->rounds,
                             .matches = schedule->matches,
                             .seed = schedule->seed};
}

gboolean schedule_has_fixed_plan(const Schedule *schedule)
{
    return schedule->format == TOURNAMENT_ROUND_ROBIN || schedule->format == TOURNAMENT_GAUNTLET;
}

guint64 schedule_n_matches(const Schedule *schedule)
{
    TournamentRules rules = schedule_tournament_rules(schedule);
    guint n_bots = schedule->n_bots;
    if (rules.format == TOURNAMENT_GAUNTLET || rules.format == TOURNAMENT_KNOCKOUT)
        return rules.matches * (n_bots - 1);
    return rules.matches * tournament_count_rounds(&rules, n_bots) * (n_bots / 2);
}

guint bot_pair_number(guint one, guint other)
{
    guint later = MAX(one, other);
    return later * (later - 1) / 2 + MIN(one, other);
}

guint64 hash_extend(guint64 hash, guint64 value)
{
    return rng_from_seed(rng_from_seed(hash).state ^ value).state;
}

static guint64 seed_of(const Schedule *schedule, SeedStream stream, const ScheduledMatch *scheduled,
                       guint64 index)
{
    /* A league numbers its pairings anew when it grows, and in a Swiss two bots may meet again. */
    guint pairing = schedule_has_fixed_plan(schedule)
                        ? bot_pair_number(scheduled->bots[SEAT_FIRST], scheduled->bots[SEAT_SECOND])
                        : scheduled->pairing;
    return hash_extend(hash_extend(hash_extend(schedule->seed, stream), pairing), index);
}

guint64 schedule_seed(const Schedule *schedule, const ScheduledMatch *scheduled, Seat seat)
{
    return seed_of(schedule, (SeedStream)seat, scheduled, scheduled->index);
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

/* Every pairing goes through the file from its top, but a new draw of opponents goes on in it. */
static Board listed_opening(const Schedule *schedule, const ScheduledMatch *scheduled)
{
    guint64 place = scheduled->index / 2;
    if (!schedule_has_fixed_plan(schedule))
        place += (scheduled->round - 1) * ((schedule->matches + 1) / 2);
    return openings_board(schedule->openings, place % schedule->openings->len, schedule->rules);
}

Board schedule_opening(const Schedule *schedule, const ScheduledMatch *scheduled)
{
    if (schedule->openings)
        return listed_opening(schedule, scheduled);
    gboolean has_opening = schedule->bots[scheduled->bots[SEAT_FIRST]].takes_openings &&
                           schedule->bots[scheduled->bots[SEAT_SECOND]].takes_openings;
    Rng rng = rng_from_seed(seed_of(schedule, STREAM_OPENING, scheduled, scheduled->index / 2));
    Board board;
    while (!try_opening(schedule->rules, has_opening ? schedule->opening_plies : 0, &rng, &board))
        continue;
    return board;
}

Match schedule_start_match(const Schedule *schedule, const ScheduledMatch *scheduled, guint64 id,
                           Board opening)
{
    Match match =
        match_start(id, opening, schedule->bots[scheduled->bots[SEAT_FIRST]].name,
                    schedule->bots[scheduled->bots[SEAT_SECOND]].name, g_get_real_time() / 1000);
    match.rated = TRUE;
    match.tournament = (TournamentPlace){
        .name = ARENA_TOURNAMENT, .round = scheduled->round, .pairing = scheduled->pairing};
    return match;
}
