/* What must hold of every tournament, tried on many random ones, and some worked examples. */
#include "tests/support/check.h"

#include "base/rng.h"
#include "tournament/matching.h"
#include "tournament/tournament.h"

#include <stdlib.h>

#define SMALL_FIELD 14 /* Few enough for a search of every possible pairing. */

static Tournament *new_tournament(TournamentRules rules, guint n_entrants)
{
    g_auto(GStrv) names = g_new0(char *, n_entrants + 1);
    for (guint i = 0; i < n_entrants; i++)
        names[i] = g_strdup_printf("bot%u", i);
    return tournament_new(&rules, (const char *const *)names, n_entrants);
}

static const TournamentStanding *at(const GArray *standings, guint place)
{
    return &g_array_index(standings, TournamentStanding, place);
}

/* With no random numbers, the entrant with the lower number wins. */
static void play_open_pairings(Tournament *tournament, Rng *rng)
{
    for (guint i = tournament_n_pairings(tournament); i-- > 0;) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        Result by_number = pairing->entrants[0] < pairing->entrants[1] ? RESULT_WIN : RESULT_LOSS;
        while (tournament_matches_left(tournament, pairing))
            tournament_add_result(tournament, i, rng ? (Result)rng_below(rng, 4) : by_number);
    }
}

static Tournament *play_through(TournamentRules rules, guint n_entrants, Rng *rng)
{
    Tournament *tournament = new_tournament(rules, n_entrants);
    while (tournament_pair_round(tournament))
        play_open_pairings(tournament, rng);
    CHECK(tournament_is_finished(tournament));
    return tournament;
}

typedef struct {
    guint meetings;
    guint second_meetings;
    guint twice_in_a_round;
    guint most_byes;
    int worst_seat_balance;
} Review;

static Review review(const Tournament *tournament)
{
    guint n = tournament_n_entrants(tournament);
    g_autofree guint8 *met = g_malloc0_n(n, n);
    g_autofree guint *byes = g_new0(guint, n);
    g_autofree guint *rounds = g_new0(guint, n);
    g_autofree int *balances = g_new0(int, n);
    Review found = {0};
    for (guint i = 0; i < tournament_n_pairings(tournament); i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        const guint *two = pairing->entrants;
        for (int side = 0; side < 2 && two[side] != NO_ENTRANT; side++) {
            found.twice_in_a_round += rounds[two[side]] == pairing->round;
            rounds[two[side]] = pairing->round;
        }
        if (two[1] == NO_ENTRANT) {
            byes[two[0]]++;
            found.most_byes = MAX(found.most_byes, byes[two[0]]);
            continue;
        }
        found.meetings++;
        found.second_meetings += met[two[0] * n + two[1]];
        met[two[0] * n + two[1]] = met[two[1] * n + two[0]] = 1;
        balances[two[0]]++;
        balances[two[1]]--;
    }
    for (guint i = 0; i < n; i++)
        found.worst_seat_balance = MAX(found.worst_seat_balance, abs(balances[i]));
    return found;
}

static void in_a_round_robin_everyone_meets_once_in_balanced_seats(void)
{
    for (guint n = 2; n <= 33; n++) {
        g_autoptr(Tournament) tournament = play_through((TournamentRules){.matches = 1}, n, NULL);
        Review found = review(tournament);
        CHECK_INT(found.meetings, n * (n - 1) / 2);
        CHECK_INT(found.second_meetings + found.twice_in_a_round + found.most_byes, 0);
        CHECK_INT(found.worst_seat_balance, 1 - n % 2);
        g_autoptr(GArray) standings = tournament_standings(tournament);
        for (guint place = 0; place < n; place++)
            CHECK_NEAR(at(standings, place)->points, n - 1 - at(standings, place)->entrant, 0);
        CHECK_INT(at(standings, 0)->entrant, 0);
    }
}

static void a_swiss_repeats_no_meeting_and_no_bye_while_there_are_opponents(void)
{
    Rng rng = rng_from_seed(1);
    for (int trial = 0; trial < 1500; trial++) {
        guint n = 2 + rng_below(&rng, 24);
        TournamentRules rules = {.format = TOURNAMENT_SWISS,
                                 .n_rounds = 1 + rng_below(&rng, n - 1 + n % 2),
                                 .matches = 1 + rng_below(&rng, 2),
                                 .seed = rng_next(&rng)};
        g_autoptr(Tournament) tournament = play_through(rules, n, &rng);
        Review found = review(tournament);
        CHECK_INT(found.meetings, rules.n_rounds * (n / 2));
        CHECK_INT(found.second_meetings + found.twice_in_a_round, 0);
        CHECK_INT(found.most_byes, n % 2);
    }
}

static void a_swiss_of_any_size_balances_the_seats_and_has_the_leaders_meet(void)
{
    Rng rng = rng_from_seed(2);
    for (guint n = 2; n <= 1000; n += n < 70 ? 1 : 93) {
        TournamentRules rules = {.format = TOURNAMENT_SWISS, .matches = 1, .seed = n};
        g_autoptr(Tournament) random = play_through(rules, n, &rng);
        CHECK(review(random).worst_seat_balance <= 2);
        CHECK_INT(review(random).second_meetings, 0);
        g_autoptr(Tournament) by_strength = play_through(rules, n, NULL);
        g_autoptr(GArray) standings = tournament_standings(by_strength);
        /* Balancing the seats can keep two unbeaten entrants apart, but hardly three. */
        CHECK_NEAR(at(standings, 0)->points, tournament_round(by_strength), 0);
        CHECK(n < 3 || at(standings, 2)->points < at(standings, 0)->points);
    }
}

typedef struct {
    guint neighbours[SMALL_FIELD]; /* A bit for each. */
} SmallGraph;

static gboolean are_neighbours(const void *graph, guint one, guint other)
{
    return (((const SmallGraph *)graph)->neighbours[one] >> other & 1) != 0;
}

static guint most_pairs_among(const SmallGraph *graph, guint set)
{
    if (!set)
        return 0;
    guint one = g_bit_nth_lsf(set, -1);
    set &= set - 1;
    guint most = most_pairs_among(graph, set);
    for (guint other = 0; other < SMALL_FIELD; other++) {
        if ((set >> other & 1) && are_neighbours(graph, one, other) &&
            2 * most + 1 <= (guint)__builtin_popcount(set)) {
            guint with = 1 + most_pairs_among(graph, set & ~(1U << other));
            most = MAX(most, with);
        }
    }
    return most;
}

static void the_matching_is_as_large_as_a_full_search_finds(void)
{
    Rng rng = rng_from_seed(3);
    for (int trial = 0; trial < 3000; trial++) {
        guint n = 2 + rng_below(&rng, SMALL_FIELD - 1);
        SmallGraph graph = {0};
        for (guint n_edges = rng_below(&rng, 2 * n); n_edges-- > 0;) {
            guint one = rng_below(&rng, n);
            guint other = (one + 1 + rng_below(&rng, n - 1)) % n;
            graph.neighbours[one] |= 1U << other;
            graph.neighbours[other] |= 1U << one;
        }
        guint mates[SMALL_FIELD];
        for (guint i = 0; i < SMALL_FIELD; i++)
            mates[i] = UNMATCHED;
        CHECK_INT(matching_maximise(mates, n, are_neighbours, &graph),
                  most_pairs_among(&graph, (1U << n) - 1));
        for (guint i = 0; i < n; i++)
            CHECK(mates[i] == UNMATCHED ||
                  (mates[mates[i]] == i && are_neighbours(&graph, i, mates[i])));
    }
}

/* The best bye and the most new meetings that the next round allows, by a full search. */
static guint best_next_round(const Tournament *tournament, guint *bye)
{
    SmallGraph unmet = {0};
    for (guint i = 0; i < SMALL_FIELD; i++)
        unmet.neighbours[i] = ~0U;
    for (guint i = 0; i < tournament_n_pairings(tournament); i++) {
        const guint *two = tournament_pairing(tournament, i)->entrants;
        for (int side = 0; side < 2 && two[1] != NO_ENTRANT; side++)
            unmet.neighbours[two[side]] &= ~(1U << two[1 - side]);
    }
    g_autoptr(GArray) standings = tournament_standings(tournament);
    guint present = 0;
    guint fewest_byes = G_MAXUINT;
    for (guint place = 0; place < standings->len; place++) {
        if (tournament_has_withdrawn(tournament, at(standings, place)->entrant))
            continue;
        present |= 1U << at(standings, place)->entrant;
        fewest_byes = MIN(fewest_byes, at(standings, place)->byes);
    }
    *bye = NO_ENTRANT;
    if (__builtin_popcount(present) % 2 == 0)
        return most_pairs_among(&unmet, present);
    guint most = 0;
    for (guint place = 0; place < standings->len; place++) {
        guint entrant = at(standings, place)->entrant;
        if (!(present >> entrant & 1) || at(standings, place)->byes != fewest_byes)
            continue;
        guint n_pairs = most_pairs_among(&unmet, present & ~(1U << entrant));
        if (n_pairs >= most)
            *bye = entrant;
        most = MAX(most, n_pairs);
    }
    return most;
}

static void each_swiss_round_has_the_lowest_bye_and_the_fewest_second_meetings(void)
{
    Rng rng = rng_from_seed(4);
    for (int trial = 0; trial < 400; trial++) {
        guint n = 3 + rng_below(&rng, 9);
        TournamentRules rules = {
            .format = TOURNAMENT_SWISS, .n_rounds = n + 3, .matches = 1, .seed = rng_next(&rng)};
        g_autoptr(Tournament) tournament = new_tournament(rules, n);
        while (!tournament_is_finished(tournament)) {
            guint bye = NO_ENTRANT;
            guint most_new = best_next_round(tournament, &bye);
            Review before = review(tournament);
            REQUIRE(tournament_pair_round(tournament));
            Review after = review(tournament);
            CHECK_INT(after.meetings - before.meetings -
                          (after.second_meetings - before.second_meetings),
                      most_new);
            const Pairing *last =
                tournament_pairing(tournament, tournament_n_pairings(tournament) - 1);
            CHECK_INT(last->entrants[1] == NO_ENTRANT ? last->entrants[0] : NO_ENTRANT, bye);
            if (rng_below(&rng, 4) == 0)
                tournament_withdraw(tournament, rng_below(&rng, n));
            play_open_pairings(tournament, &rng);
        }
    }
}

static void a_bye_scores_as_winning_every_match_of_a_pairing(void)
{
    TournamentRules rules = {.format = TOURNAMENT_SWISS, .matches = 2};
    g_autoptr(Tournament) tournament = new_tournament(rules, 3);
    tournament_pair_round(tournament);
    g_autoptr(GArray) standings = tournament_standings(tournament);
    CHECK_INT(at(standings, 0)->seeding, 2);
    CHECK_NEAR(at(standings, 0)->points, 2, 0);
    CHECK_INT(at(standings, 0)->byes, 1);
    CHECK_INT(at(standings, 0)->tally.played, 0);
}

static void a_knockout_of_any_size_has_one_loser_a_meeting(void)
{
    for (guint n = 2; n <= 1000; n += n < 70 ? 1 : 93) {
        TournamentRules rules = {.format = TOURNAMENT_KNOCKOUT, .matches = 1, .seed = n};
        g_autoptr(Tournament) tournament = play_through(rules, n, NULL);
        Review found = review(tournament);
        CHECK_INT(found.meetings, n - 1);
        CHECK_INT(found.second_meetings + found.twice_in_a_round, 0);
        CHECK_INT(found.most_byes, (n & (n - 1)) != 0);
        g_autoptr(GArray) standings = tournament_standings(tournament);
        const guint *final =
            tournament_pairing(tournament, tournament_n_pairings(tournament) - 1)->entrants;
        CHECK_INT(at(standings, 0)->entrant, 0);
        CHECK_INT(at(standings, 1)->entrant, MAX(final[0], final[1]));
    }
}

static void a_level_knockout_pairing_gets_a_play_off_and_then_goes_to_the_better_seed(void)
{
    for (Result last = RESULT_LOSS; last <= RESULT_TIE; last++) {
        TournamentRules rules = {.format = TOURNAMENT_KNOCKOUT, .matches = 2};
        g_autoptr(Tournament) tournament = new_tournament(rules, 2);
        tournament_pair_round(tournament);
        const Pairing *final = tournament_pairing(tournament, 0);
        tournament_add_result(tournament, 0, RESULT_WIN);
        tournament_add_result(tournament, 0, RESULT_LOSS);
        CHECK_INT(tournament_matches_left(tournament, final), 2);
        tournament_add_result(tournament, 0, RESULT_TIE);
        CHECK_INT(tournament_pairing_winner(tournament, final), NO_ENTRANT);
        tournament_add_result(tournament, 0, last);
        CHECK(tournament_is_finished(tournament));
        g_autoptr(GArray) standings = tournament_standings(tournament);
        CHECK_INT(at(standings, 0)->seeding, last == RESULT_TIE ? 0 : 1);
        CHECK_INT(at(standings, 0)->entrant, tournament_pairing_winner(tournament, final));
    }
}

static void a_leader_who_withdraws_from_a_knockout_does_not_go_through(void)
{
    TournamentRules rules = {.format = TOURNAMENT_KNOCKOUT, .matches = 3};
    g_autoptr(Tournament) tournament = new_tournament(rules, 2);
    tournament_pair_round(tournament);
    const Pairing *final = tournament_pairing(tournament, 0);
    tournament_add_result(tournament, 0, RESULT_WIN);
    tournament_add_result(tournament, 0, RESULT_WIN);
    tournament_withdraw(tournament, final->entrants[0]);
    CHECK_INT(tournament_pairing_winner(tournament, final), final->entrants[1]);
}

static void a_gauntlet_ranks_by_points_a_match(void)
{
    TournamentRules rules = {.format = TOURNAMENT_GAUNTLET, .matches = 1};
    g_autoptr(Tournament) tournament = new_tournament(rules, 4);
    /* The first entrant beats two opponents, and loses to the last. */
    const Result results[] = {RESULT_WIN, RESULT_LOSS, RESULT_LOSS};
    for (guint i = 0; i < 3 && tournament_pair_round(tournament); i++)
        tournament_add_result(tournament, i, results[i]);
    CHECK(tournament_is_finished(tournament));
    g_autoptr(GArray) standings = tournament_standings(tournament);
    CHECK_INT(at(standings, 0)->entrant, 3);
    CHECK_INT(at(standings, 1)->entrant, 0);
    CHECK_NEAR(at(standings, 1)->points, 2, 0);
}

static GArray *standings_after(TournamentFormat format, const guint (*wins)[2], guint n_wins)
{
    TournamentRules rules = {.format = format, .n_rounds = n_wins / 2, .matches = 1};
    g_autoptr(Tournament) tournament = new_tournament(rules, 4);
    for (guint i = 0; i < n_wins; i++) {
        CHECK(tournament_add_pairing(tournament, 1 + i / 2, wins[i][0], wins[i][1]));
        tournament_add_result(tournament, i, RESULT_WIN);
    }
    return tournament_standings(tournament);
}

static void level_entrants_are_ranked_by_the_tie_breaks(void)
{
    /* 3 and 2 have two points and 1 and 0 have one, and each of those pairs has met. */
    const guint round_robin[][2] = {{3, 2}, {1, 0}, {3, 1}, {2, 0}, {0, 3}, {2, 1}};
    g_autoptr(GArray) all = standings_after(TOURNAMENT_ROUND_ROBIN, round_robin, 6);
    for (guint place = 0; place < 4; place++)
        CHECK_INT(at(all, place)->entrant, 3 - place);
    CHECK_NEAR(at(all, 0)->first_tie_break, 1, 0);
    CHECK_NEAR(at(all, 0)->second_tie_break, 3, 0);

    /* 1 and 2 have a point each. 2 met the winner and 1, and 1 met only the last and 2. */
    const guint swiss[][2] = {{3, 2}, {1, 0}, {3, 0}, {2, 1}};
    g_autoptr(GArray) some = standings_after(TOURNAMENT_SWISS, swiss, 4);
    CHECK_INT(at(some, 1)->entrant, 2);
    CHECK_NEAR(at(some, 1)->first_tie_break, 3, 0);
    CHECK_NEAR(at(some, 2)->first_tie_break, 1, 0);
}

static Tournament *copy_as_stored(const Tournament *original)
{
    guint n = tournament_n_entrants(original);
    Tournament *copy = new_tournament(*tournament_rules(original), n);
    for (guint entrant = 0; entrant < n; entrant++) {
        if (tournament_has_withdrawn(original, entrant))
            tournament_withdraw(copy, entrant);
    }
    for (guint i = 0; i < tournament_n_pairings(original); i++) {
        const Pairing *pairing = tournament_pairing(original, i);
        const Tally *tally = &pairing->tally;
        CHECK(tournament_add_pairing(copy, pairing->round, pairing->entrants[0],
                                     pairing->entrants[1]));
        const guint64 counts[] = {[RESULT_NONE] = pairing->n_results - tally->played,
                                  [RESULT_WIN] = tally->wins,
                                  [RESULT_LOSS] = tally->losses,
                                  [RESULT_TIE] = tally->ties};
        for (Result result = RESULT_NONE; result <= RESULT_TIE; result++) {
            for (guint64 done = 0; done < counts[result]; done++)
                tournament_add_result(copy, i, result);
        }
    }
    return copy;
}

static void withdrawals_and_no_shows_stall_nothing_and_a_stored_copy_agrees(void)
{
    Rng rng = rng_from_seed(5);
    for (int trial = 0; trial < 1000; trial++) {
        guint n = 2 + rng_below(&rng, 11);
        TournamentRules rules = {.format = (TournamentFormat)(trial % 4),
                                 .matches = 1 + rng_below(&rng, 3),
                                 .seed = rng_next(&rng)};
        g_autoptr(Tournament) tournament = new_tournament(rules, n);
        while (tournament_pair_round(tournament)) {
            while (rng_below(&rng, 2) == 0)
                tournament_withdraw(tournament, rng_below(&rng, n));
            play_open_pairings(tournament, &rng);
            CHECK(tournament_round_is_over(tournament));
        }
        CHECK(tournament_is_finished(tournament));
        CHECK_INT(review(tournament).twice_in_a_round, 0);
        g_autoptr(Tournament) copy = copy_as_stored(tournament);
        g_autoptr(GArray) standings = tournament_standings(tournament);
        g_autoptr(GArray) copied = tournament_standings(copy);
        for (guint place = 0; place < n; place++) {
            CHECK_INT(at(copied, place)->entrant, at(standings, place)->entrant);
            CHECK_NEAR(at(copied, place)->points, at(standings, place)->points, 0);
        }
    }
}

static void a_stored_pairing_that_cannot_be_is_refused(void)
{
    g_autoptr(Tournament) tournament = new_tournament((TournamentRules){.matches = 1}, 4);
    CHECK(!tournament_add_pairing(tournament, 0, 0, 1));
    CHECK(!tournament_add_pairing(tournament, 2, 0, 1));
    CHECK(!tournament_add_pairing(tournament, 1, 0, 0));
    CHECK(!tournament_add_pairing(tournament, 1, 0, 4));
    CHECK(tournament_add_pairing(tournament, 1, 0, 1));
    CHECK(!tournament_add_pairing(tournament, 1, 2, 1));
    CHECK_INT(tournament_n_pairings(tournament), 1);
}

SUITE(TEST(in_a_round_robin_everyone_meets_once_in_balanced_seats),
      TEST(a_swiss_repeats_no_meeting_and_no_bye_while_there_are_opponents),
      TEST(a_swiss_of_any_size_balances_the_seats_and_has_the_leaders_meet),
      TEST(the_matching_is_as_large_as_a_full_search_finds),
      TEST(each_swiss_round_has_the_lowest_bye_and_the_fewest_second_meetings),
      TEST(a_bye_scores_as_winning_every_match_of_a_pairing),
      TEST(a_knockout_of_any_size_has_one_loser_a_meeting),
      TEST(a_level_knockout_pairing_gets_a_play_off_and_then_goes_to_the_better_seed),
      TEST(a_leader_who_withdraws_from_a_knockout_does_not_go_through),
      TEST(a_gauntlet_ranks_by_points_a_match), TEST(level_entrants_are_ranked_by_the_tie_breaks),
      TEST(withdrawals_and_no_shows_stall_nothing_and_a_stored_copy_agrees),
      TEST(a_stored_pairing_that_cannot_be_is_refused))
