#include "bots/arena/contest.h"

struct Contest {
    const Schedule *schedule;
    TournamentRecord *record;
    guint *pairing_of; /* By bot_pair_number(), where the plan is fixed. */
    GArray *taken;     /* A guint64 for each pairing: its matches that were handed out. */
    guint64 n_taken;
    guint64 n_results;

    /* The pairings that are being played. Each plays its match `index`, and then the next. */
    GArray *batch;
    guint batch_round;
    guint position;
    guint64 index;
    guint64 end_index;
};

/* A league keeps its seats when a bot is added, so they cannot depend on the size of the field. */
static guint opener_of(const Schedule *schedule, guint one, guint other)
{
    gboolean earlier_opens = !schedule->plays_by_rounds || (one + other) % 2 == 1;
    return earlier_opens ? MIN(one, other) : MAX(one, other);
}

static void pair_every_round(Contest *contest, const char *const *names)
{
    const Schedule *schedule = contest->schedule;
    g_autoptr(Tournament) plan =
        tournament_new(&contest->record->terms.rules, names, schedule->n_bots);
    while (tournament_pair_round(plan))
        continue;
    contest->pairing_of = g_new0(guint, bot_pair_number(0, schedule->n_bots));
    for (guint i = 0; i < tournament_n_pairings(plan); i++) {
        const Pairing *pairing = tournament_pairing(plan, i);
        const guint *two = pairing->entrants;
        guint first =
            schedule->format == TOURNAMENT_GAUNTLET ? two[0] : opener_of(schedule, two[0], two[1]);
        tournament_add_pairing(contest->record->tournament, pairing->round, first,
                               two[first == two[0]]);
        contest->pairing_of[bot_pair_number(two[0], two[1])] = i;
    }
    g_array_set_size(contest->taken, tournament_n_pairings(plan));
}

Contest *contest_new(const Schedule *schedule)
{
    TournamentTerms terms = {.name = ARENA_TOURNAMENT,
                             .game = schedule->rules,
                             .rules = schedule_tournament_rules(schedule),
                             .clock = schedule->clock,
                             .is_arena = TRUE};
    Contest *contest = g_new(Contest, 1);
    *contest = (Contest){.schedule = schedule,
                         .record = tournament_record_new(&terms),
                         .taken = g_array_new(FALSE, TRUE, sizeof(guint64)),
                         .batch = g_array_new(FALSE, FALSE, sizeof(guint))};
    const char *names[LIMIT_ARENA_BOTS];
    for (guint bot = 0; bot < schedule->n_bots; bot++) {
        names[bot] = schedule->bots[bot].name;
        tournament_record_add_entry(contest->record, names[bot]);
    }
    tournament_record_start(contest->record);
    if (schedule_has_fixed_plan(schedule))
        pair_every_round(contest, names);
    return contest;
}

void contest_free(Contest *contest)
{
    tournament_record_free(contest->record);
    g_array_unref(contest->taken);
    g_array_unref(contest->batch);
    g_free(contest->pairing_of);
    g_free(contest);
}

TournamentRecord *contest_record(const Contest *contest)
{
    return contest->record;
}

static guint64 *taken_of(const Contest *contest, guint pairing)
{
    return &g_array_index(contest->taken, guint64, pairing);
}

static int by_bots(gconstpointer a, gconstpointer b, gpointer tournament)
{
    const guint *one = tournament_pairing(tournament, *(const guint *)a)->entrants;
    const guint *other = tournament_pairing(tournament, *(const guint *)b)->entrants;
    return (int)bot_pair_number(one[0], one[1]) - (int)bot_pair_number(other[0], other[1]);
}

/* Round 0 stands for all of them. */
static void fill_batch(Contest *contest, guint round)
{
    Tournament *tournament = contest->record->tournament;
    g_array_set_size(contest->taken, tournament_n_pairings(tournament));
    g_array_set_size(contest->batch, 0);
    contest->position = 0;
    contest->index = G_MAXUINT64;
    contest->end_index = 0;
    for (guint i = 0; i < tournament_n_pairings(tournament); i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        guint64 end = pairing->n_results + tournament_matches_left(tournament, pairing);
        if ((round && pairing->round != round) || *taken_of(contest, i) >= end)
            continue;
        g_array_append_val(contest->batch, i);
        contest->index = MIN(contest->index, *taken_of(contest, i));
        contest->end_index = MAX(contest->end_index, end);
    }
    if (!round)
        g_array_sort_with_data(contest->batch, by_bots, tournament);
}

static gboolean begin_batch(Contest *contest)
{
    Tournament *tournament = contest->record->tournament;
    if (schedule_has_fixed_plan(contest->schedule)) {
        gboolean by_rounds = contest->schedule->plays_by_rounds;
        if (contest->batch_round == (by_rounds ? tournament_round(tournament) : 1))
            return FALSE;
        contest->batch_round++;
        fill_batch(contest, by_rounds ? contest->batch_round : 0);
        return TRUE;
    }
    /* A knockout's play-offs wait for the whole round too, or the order would depend on --jobs. */
    if (contest->n_results < contest->n_taken ||
        (tournament_round_is_over(tournament) && !tournament_pair_round(tournament)))
        return FALSE;
    fill_batch(contest, tournament_round(tournament));
    return TRUE;
}

static guint current_pairing(const Contest *contest)
{
    return g_array_index(contest->batch, guint, contest->position);
}

gboolean contest_has_next(Contest *contest)
{
    for (;;) {
        if (contest->index >= contest->end_index) {
            if (!begin_batch(contest))
                return FALSE;
        } else if (*taken_of(contest, current_pairing(contest)) == contest->index) {
            return TRUE;
        } else if (++contest->position == contest->batch->len) {
            contest->position = 0;
            contest->index++;
        }
    }
}

static ScheduledMatch take(Contest *contest, guint number)
{
    const Pairing *pairing = tournament_pairing(contest->record->tournament, number);
    guint64 index = (*taken_of(contest, number))++;
    ScheduledMatch scheduled = {
        .number = contest->n_taken++,
        .round = pairing->round,
        .pairing = number,
        .index = index,
        .bots = {pairing->entrants[index % 2], pairing->entrants[1 - index % 2]},
    };
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        scheduled.seeds[seat] = schedule_seed(contest->schedule, &scheduled, seat);
    return scheduled;
}

ScheduledMatch contest_take_next(Contest *contest)
{
    return take(contest, current_pairing(contest));
}

gboolean contest_take_saved(Contest *contest, const Match *match, ScheduledMatch *scheduled)
{
    const Schedule *schedule = contest->schedule;
    guint first = schedule_find_bot(schedule, match->names[SEAT_FIRST]);
    guint second = schedule_find_bot(schedule, match->names[SEAT_SECOND]);
    if (first == NO_ENTRANT || second == NO_ENTRANT || first == second)
        return FALSE;
    /* With more bots or more matches than before, the saved ones came in another order. */
    if (schedule_has_fixed_plan(schedule))
        *scheduled = take(contest, contest->pairing_of[bot_pair_number(first, second)]);
    else if (contest_has_next(contest))
        *scheduled = contest_take_next(contest);
    else
        return FALSE;
    return scheduled->bots[SEAT_FIRST] == first && scheduled->bots[SEAT_SECOND] == second &&
           (!schedule_has_fixed_plan(schedule) || scheduled->index < schedule->matches);
}

void contest_add_result(Contest *contest, const ScheduledMatch *scheduled, const Match *match)
{
    Seat seat = scheduled->index % 2 ? SEAT_SECOND : SEAT_FIRST;
    tournament_add_result(contest->record->tournament, scheduled->pairing,
                          match_result_for(match, seat));
    contest->n_results++;
}

gboolean contest_is_finished(const Contest *contest)
{
    return contest->n_results >= schedule_n_matches(contest->schedule) &&
           tournament_is_finished(contest->record->tournament);
}
