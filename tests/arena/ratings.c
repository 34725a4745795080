/* Ratings that are fitted to all pairings together. */
#include "bots/arena/ratings.h"
#include "base/rng.h"
#include "tests/support/check.h"

#include <math.h>

#define N_BOTS 4

typedef PairCounts Results[N_BOTS * N_BOTS];

static void add_pairs(Results results, guint bot, guint opponent, int half_points, double count)
{
    results[bot * N_BOTS + opponent].counts[half_points] += count;
    results[opponent * N_BOTS + bot].counts[PAIR_SCORES - 1 - half_points] += count;
}

static void add_expected(Results results, guint bot, guint opponent, double lead)
{
    add_pairs(results, bot, opponent, 4, 500 * score_from_elo(lead));
    add_pairs(results, bot, opponent, 0, 500 * score_from_elo(-lead));
}

static void the_true_ratings_come_back_even_from_a_chain_of_pairings(void)
{
    static const double elos[N_BOTS] = {400, 100, -150, -350};
    Results results = {0};
    for (guint bot = 1; bot < N_BOTS; bot++)
        add_expected(results, bot - 1, bot, elos[bot - 1] - elos[bot]);
    g_autofree EloEstimate *ratings = ratings_fit(results, N_BOTS);
    for (guint bot = 0; bot < N_BOTS; bot++)
        CHECK_NEAR(ratings[bot].elo, elos[bot], 0.01);
}

static void a_bot_that_loses_everything_leaves_the_others_gaps_alone(void)
{
    Results results = {0};
    add_expected(results, 0, 1, 413);
    add_expected(results, 1, 2, 100);
    add_expected(results, 0, 2, 513);
    for (guint bot = 0; bot < 3; bot++)
        add_pairs(results, bot, 3, 4, 500);
    g_autofree EloEstimate *ratings = ratings_fit(results, N_BOTS);
    CHECK_NEAR(ratings[0].elo - ratings[1].elo, 413, 1);
    CHECK(ratings[3].elo < ratings[2].elo - 400 && ratings[3].elo > -3000);
    CHECK_NEAR(ratings[3].low, -ELO_UNBOUNDED, 0);
}

static void bots_that_have_not_played_have_no_bounds(void)
{
    Results results = {0};
    add_expected(results, 0, 1, 100);
    g_autofree EloEstimate *ratings = ratings_fit(results, N_BOTS);
    CHECK_NEAR(ratings[0].elo, 50, 0.01);
    CHECK_NEAR(ratings[3].elo, 0, 0.01);
    CHECK_NEAR(ratings[3].high - ratings[3].low, 2 * ELO_UNBOUNDED, 0);
}

static void the_intervals_hold_the_truth_95_times_in_100(void)
{
    static const double elos[N_BOTS] = {200, 50, -50, -200};
    Rng rng = rng_from_seed(1);
    int n_held = 0;
    for (int run = 0; run < 500; run++) {
        Results results = {0};
        for (guint at = 0; at < 20 * N_BOTS * N_BOTS; at++) {
            guint bot = at % N_BOTS;
            guint opponent = at / N_BOTS % N_BOTS;
            double chance = 1e6 * score_from_elo(elos[bot] - elos[opponent]);
            int wins = rng_below(&rng, 1000000) < chance;
            wins += rng_below(&rng, 1000000) < chance;
            if (bot < opponent)
                add_pairs(results, bot, opponent, 2 * wins, 1);
        }
        g_autofree EloEstimate *ratings = ratings_fit(results, N_BOTS);
        for (guint bot = 0; bot < N_BOTS; bot++)
            n_held += ratings[bot].low < elos[bot] && elos[bot] < ratings[bot].high;
    }
    CHECK_NEAR(n_held / (500.0 * N_BOTS), 0.95, 0.02);
}

SUITE(TEST(the_true_ratings_come_back_even_from_a_chain_of_pairings),
      TEST(a_bot_that_loses_everything_leaves_the_others_gaps_alone),
      TEST(bots_that_have_not_played_have_no_bounds),
      TEST(the_intervals_hold_the_truth_95_times_in_100))
