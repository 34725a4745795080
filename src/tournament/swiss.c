/* The Swiss system: neighbours in the standings meet. In falling order of weight, it avoids a
 * second bye, a second meeting, and a third extra turn in one seat. */
#include "tournament/matching.h"
#include "tournament/tournament_private.h"

#include <stdlib.h>

#define MOST_SEAT_IMBALANCE 2

/* The entrants who have not withdrawn. A `place` counts them from 0, best first. */
typedef struct {
    Tournament *tournament;
    GArray *standings;
    guint n_places;
    int *balances;   /* By entrant. */
    guint8 *has_met; /* By entrant, then entrant. */
    guint bye;       /* A place, or UNMATCHED. */
    gboolean keeps_seats_balanced;
    guint *mates; /* By place. */
} SwissRound;

static const TournamentStanding *standing_at(const SwissRound *round, guint place)
{
    return &g_array_index(round->standings, TournamentStanding, place);
}

static int balance_at(const SwissRound *round, guint place)
{
    return round->balances[standing_at(round, place)->entrant];
}

static guint8 *meeting(const SwissRound *round, guint entrant, guint other)
{
    return &round->has_met[(gsize)entrant * round->tournament->n_entrants + other];
}

static gboolean may_pair(const void *data, guint one, guint other)
{
    const SwissRound *round = data;
    if (one == round->bye || other == round->bye ||
        *meeting(round, standing_at(round, one)->entrant, standing_at(round, other)->entrant))
        return FALSE;
    return !round->keeps_seats_balanced ||
           abs(balance_at(round, one) + balance_at(round, other)) < 2 * MOST_SEAT_IMBALANCE;
}

/* The next free place below, or one with as many points that is due the other seat. */
static guint nearest_opponent(const SwissRound *round, guint place)
{
    guint nearest = UNMATCHED;
    for (guint other = place + 1; other < round->n_places; other++) {
        if (nearest != UNMATCHED &&
            standing_at(round, other)->points != standing_at(round, nearest)->points)
            break;
        if (round->mates[other] != UNMATCHED || !may_pair(round, place, other))
            continue;
        if (balance_at(round, place) * balance_at(round, other) <= 0)
            return other;
        nearest = MIN(nearest, other);
    }
    return nearest;
}

static void set_mates(const SwissRound *round, guint one, guint other)
{
    round->mates[one] = other;
    round->mates[other] = one;
}

/* Pairs from the top, then mends what that leaves at the bottom. Returns the number of pairs. */
static guint pair_new_opponents(SwissRound *round, guint bye)
{
    round->bye = bye;
    for (guint place = 0; place < round->n_places; place++)
        round->mates[place] = UNMATCHED;
    round->keeps_seats_balanced = TRUE;
    for (guint place = 0; place < round->n_places; place++) {
        guint other = round->mates[place] == UNMATCHED ? nearest_opponent(round, place) : UNMATCHED;
        if (other != UNMATCHED)
            set_mates(round, place, other);
    }
    matching_maximise(round->mates, round->n_places, may_pair, round);
    round->keeps_seats_balanced = FALSE;
    return matching_maximise(round->mates, round->n_places, may_pair, round);
}

static guint fewest_byes(const SwissRound *round)
{
    guint fewest = G_MAXUINT;
    for (guint place = 0; place < round->n_places; place++)
        fewest = MIN(fewest, standing_at(round, place)->byes);
    return fewest;
}

/* The lowest of those with the fewest byes, unless a higher one spares a second meeting. */
static guint choose_bye(SwissRound *round)
{
    guint most_pairs = pair_new_opponents(round, UNMATCHED);
    guint fewest = fewest_byes(round);
    guint best = UNMATCHED;
    guint best_pairs = 0;
    for (guint place = round->n_places; place-- > 0;) {
        if (standing_at(round, place)->byes != fewest)
            continue;
        guint n_pairs = pair_new_opponents(round, place);
        if (n_pairs == most_pairs)
            return place;
        if (best == UNMATCHED || n_pairs > best_pairs) {
            best = place;
            best_pairs = n_pairs;
        }
    }
    return best;
}

static void pair_freely(SwissRound *round)
{
    pair_new_opponents(round, round->n_places % 2 ? choose_bye(round) : UNMATCHED);
    /* Whoever is left has met all the others who are left. */
    guint waiting = UNMATCHED;
    for (guint place = 0; place < round->n_places; place++) {
        if (round->mates[place] != UNMATCHED || place == round->bye)
            continue;
        if (waiting != UNMATCHED)
            set_mates(round, waiting, place);
        waiting = waiting == UNMATCHED ? place : UNMATCHED;
    }
}

/* Takes over a round of a round robin between the seeds, unless it has been used. The cost is lower
 * for a lower bye, or in an even field for closer opponents. */
static gboolean adopt_round(SwissRound *round, const guint *place_of_seed, guint number,
                            double *cost)
{
    guint n_seeds = round->n_places + round->n_places % 2;
    round->bye = UNMATCHED;
    *cost = 0;
    for (guint table = 0; table < n_seeds / 2; table++) {
        guint seeds[2];
        round_robin_table(n_seeds, number, table, seeds);
        guint one = place_of_seed[MIN(seeds[0], seeds[1])];
        if (MAX(seeds[0], seeds[1]) == round->n_places) {
            round->bye = one;
            round->mates[one] = UNMATCHED;
            continue;
        }
        guint other = place_of_seed[MAX(seeds[0], seeds[1])];
        if (!may_pair(round, one, other))
            return FALSE;
        set_mates(round, one, other);
        double gap = standing_at(round, one)->points - standing_at(round, other)->points;
        *cost += gap * gap;
    }
    if (round->bye != UNMATCHED)
        *cost = -(double)round->bye;
    return TRUE;
}

/* With more rounds than about half the field, free pairing can leave a late round with no way to
 * avoid a second meeting. The rounds of a round robin, in any order, cannot. */
static gboolean pair_as_in_round_robin(SwissRound *round)
{
    guint n_seeds = round->n_places + round->n_places % 2;
    guint most_safe_rounds = n_seeds / 4 * 2 + 1;
    if (round->tournament->rules.n_rounds <= most_safe_rounds ||
        round->n_places < round->tournament->n_entrants)
        return FALSE;
    g_autofree guint *place_of_seed = g_new(guint, round->n_places);
    for (guint place = 0; place < round->n_places; place++)
        place_of_seed[standing_at(round, place)->seeding] = place;
    guint best = UNMATCHED;
    double best_cost = G_MAXDOUBLE;
    for (guint number = 0; number < n_seeds - 1; number++) {
        double cost = 0;
        if (adopt_round(round, place_of_seed, number, &cost) && cost < best_cost) {
            best = number;
            best_cost = cost;
        }
    }
    return best != UNMATCHED && adopt_round(round, place_of_seed, best, &best_cost);
}

static void append_pairings(const SwissRound *round)
{
    Tournament *tournament = round->tournament;
    for (guint place = 0; place < round->n_places; place++) {
        guint mate = round->mates[place];
        if (mate == UNMATCHED || mate < place)
            continue;
        int lead = balance_at(round, place) - balance_at(round, mate);
        gboolean opens = lead == 0 ? tournament->round % 2 == 1 : lead < 0;
        tournament_append_pairing(tournament, standing_at(round, opens ? place : mate)->entrant,
                                  standing_at(round, opens ? mate : place)->entrant);
    }
    if (round->bye != UNMATCHED)
        tournament_append_pairing(tournament, standing_at(round, round->bye)->entrant, NO_ENTRANT);
}

void swiss_pair(Tournament *tournament)
{
    g_autoptr(GArray) standings = tournament_standings(tournament);
    for (guint place = standings->len; place-- > 0;) {
        if (tournament_has_withdrawn(tournament,
                                     g_array_index(standings, TournamentStanding, place).entrant))
            g_array_remove_index(standings, place);
    }
    g_autofree int *balances = tournament_seat_balances(tournament);
    g_autofree guint8 *has_met = g_malloc0_n(tournament->n_entrants, tournament->n_entrants);
    g_autofree guint *mates = g_new(guint, standings->len);
    SwissRound round = {.tournament = tournament,
                        .standings = standings,
                        .n_places = standings->len,
                        .balances = balances,
                        .has_met = has_met,
                        .mates = mates};
    for (guint i = 0; i < tournament->pairings->len; i++) {
        const guint *two = tournament_pairing(tournament, i)->entrants;
        if (two[1] != NO_ENTRANT)
            *meeting(&round, two[0], two[1]) = *meeting(&round, two[1], two[0]) = TRUE;
    }
    if (!pair_as_in_round_robin(&round))
        pair_freely(&round);
    append_pairings(&round);
}
