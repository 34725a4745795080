/* The intervals and the sequential test, held to their claims by seeded simulation. */
#include "bots/arena/stats.h"
#include "base/rng.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdio.h>

/* Bots whose mean score is known exactly. */
typedef struct {
    double ties;     /* The share of the possible ties that happen. */
    double lopsided; /* The share of openings that decide both matches for one seat. */
    double echoed;   /* The share of other pairs whose second match ends as the first did. */
} Model;

static const Model models[] = {
    {.ties = 0},
    {.ties = 0.8},
    {.ties = 0.2, .lopsided = 0.4},
    {.ties = 0.1, .echoed = 0.8},
};

static int draw_half_points(const Model *model, double score, Rng *rng)
{
    double ties = model->ties * 2 * MIN(score, 1 - score);
    double luck = rng_fraction(rng);
    return luck < ties ? 1 : 2 * (luck < score + ties / 2);
}

static void add_pair(PairCounts *pairs, const Model *model, double elo, Rng *rng)
{
    double score = 0.5 + (score_from_elo(elo) - 0.5) / (1 - model->lopsided);
    int first = draw_half_points(model, score, rng);
    int second = rng_fraction(rng) < model->echoed ? first : draw_half_points(model, score, rng);
    pairs->counts[rng_fraction(rng) < model->lopsided ? 2 : first + second]++;
}

static void a_large_sample_gives_the_textbook_interval(void)
{
    /* A mean of 0.575 and a variance of 0.081875, over 1000 pairs. */
    EloEstimate estimate = pairs_estimate(&(PairCounts){{100, 100, 350, 300, 150}});
    double margin = 1.96 * sqrt(0.081875 / 1000);
    CHECK_NEAR(estimate.elo, 400 * log10(0.575 / 0.425), 1e-9);
    CHECK_NEAR(score_from_elo(estimate.low), 0.575 - margin, 3e-4);
    CHECK_NEAR(score_from_elo(estimate.high), 0.575 + margin, 3e-4);
}

static void the_opponents_estimate_is_the_mirror_image(void)
{
    EloEstimate one = pairs_estimate(&(PairCounts){{1, 0, 7, 2, 4}});
    EloEstimate other = pairs_estimate(&(PairCounts){{4, 2, 7, 0, 1}});
    CHECK_NEAR(one.low, -other.high, 1e-3);
    CHECK_NEAR(one.high, -other.low, 1e-3);
    CHECK_NEAR(one.superiority, 1 - other.superiority, 1e-6);
    CHECK(one.superiority > 0.5);
}

static void a_clean_sweep_has_the_exact_binomial_bound_and_an_open_end(void)
{
    EloEstimate estimate = pairs_estimate(&(PairCounts){{0, 0, 0, 0, 10}});
    CHECK_NEAR(pow(score_from_elo(estimate.low), 10), 0.025, 1e-5);
    CHECK_NEAR(score_from_elo(estimate.elo), 19.5 / 20, 1e-9);
    CHECK_NEAR(estimate.high, ELO_UNBOUNDED, 0);
}

static void ties_alone_do_not_prove_equality(void)
{
    EloEstimate few = pairs_estimate(&(PairCounts){{0, 0, 5, 0, 0}});
    EloEstimate many = pairs_estimate(&(PairCounts){{0, 0, 500, 0, 0}});
    CHECK_NEAR(few.elo, 0, 0);
    CHECK(few.low < -100 && few.high > 100);
    CHECK(many.low < -1 && many.high > 1 && many.high < 10);
}

static void every_small_sample_has_an_ordered_finite_estimate(void)
{
    for (int code = 0; code < 3 * 3 * 3 * 3 * 3; code++) {
        PairCounts pairs;
        for (int i = 0, rest = code; i < PAIR_SCORES; i++, rest /= 3)
            pairs.counts[i] = (double[]){0, i % 2 ? 1 : 0.5, 3}[rest % 3];
        EloEstimate e = pairs_estimate(&pairs);
        REQUIRE(-ELO_UNBOUNDED <= e.low && e.low <= e.elo && e.elo <= e.high);
        REQUIRE(e.high <= ELO_UNBOUNDED && (e.low > 0) == (e.superiority > 0.975));
        CHECK(isfinite(sprt_llr(&(Sprt){-1000, 1000}, &pairs)));
    }
}

/* Makes each kind of pair in turn half a point better. */
static gboolean improving_raises_the_interval(const PairCounts *pairs)
{
    EloEstimate before = pairs_estimate(pairs);
    for (int i = 0; i + 1 < PAIR_SCORES; i++) {
        PairCounts better = *pairs;
        better.counts[i + 1]++;
        if (better.counts[i]-- > 0 && pairs_estimate(&better).low < before.low)
            return FALSE;
    }
    return TRUE;
}

static void a_better_result_never_proves_less(void)
{
    static const int sizes[] = {3, 5, 10, 50};
    for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++) {
        /* All pairs alike, but for any two. */
        for (int code = 0; code < PAIR_SCORES * PAIR_SCORES * PAIR_SCORES; code++) {
            PairCounts pairs = {0};
            pairs.counts[code % PAIR_SCORES] = sizes[size] - 2;
            pairs.counts[code / PAIR_SCORES % PAIR_SCORES]++;
            pairs.counts[code / PAIR_SCORES / PAIR_SCORES]++;
            CHECK(improving_raises_the_interval(&pairs));
        }
    }
}

static double coverage(const Model *model, double elo, int n_pairs, Rng *rng)
{
    const int n_runs = 1000;
    int covered = 0;
    for (int run = 0; run < n_runs; run++) {
        PairCounts pairs = {0};
        for (int i = 0; i < n_pairs; i++)
            add_pair(&pairs, model, elo, rng);
        EloEstimate estimate = pairs_estimate(&pairs);
        covered += estimate.low <= elo && elo <= estimate.high;
    }
    return (double)covered / n_runs;
}

static void intervals_hold_the_truth_95_times_in_100(void)
{
    Rng rng = rng_from_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        CHECK_NEAR(coverage(&models[i], 0, 50, &rng), 0.95, 0.02);
        CHECK_NEAR(coverage(&models[i], 200, 200, &rng), 0.95, 0.02);
        CHECK_NEAR(coverage(&models[i], 100, 5, &rng), 1, 0.07); /* Wider is fine, for so few. */
    }
}

static void the_ratio_for_coin_tosses_is_walds(void)
{
    double p = score_from_elo(30);
    CHECK_NEAR(sprt_llr(&(Sprt){0, 30}, &(PairCounts){{40, 0, 0, 0, 60}}),
               60 * log(p / 0.5) + 40 * log((1 - p) / 0.5), 1e-6);
    CHECK_NEAR(sprt_bound(), 2.944, 1e-3);
}

static double share_better(const Sprt *sprt, const Model *model, double elo, Rng *rng)
{
    const int n_runs = 600;
    int better = 0;
    for (int run = 0; run < n_runs; run++) {
        PairCounts pairs = {0};
        SprtVerdict verdict = SPRT_INCONCLUSIVE;
        while (verdict == SPRT_INCONCLUSIVE) {
            add_pair(&pairs, model, elo, rng);
            verdict = sprt_verdict(sprt_llr(sprt, &pairs));
        }
        better += verdict == SPRT_BETTER;
    }
    return (double)better / n_runs;
}

static void the_test_errs_5_times_in_100_either_way(void)
{
    static const Sprt sprts[] = {{0, 50}, {-30, 30}, {0, 200}};
    const size_t n_models = G_N_ELEMENTS(models);
    Rng rng = rng_from_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(sprts); i++) {
        double false_passes = 0;
        double false_failures = 0;
        for (size_t j = 0; j < n_models; j++) {
            double passes = share_better(&sprts[i], &models[j], sprts[i].elo0, &rng);
            double failures = 1 - share_better(&sprts[i], &models[j], sprts[i].elo1, &rng);
            CHECK_NEAR(MAX(passes, failures), 0, 0.075);
            false_passes += passes / (double)n_models;
            false_failures += failures / (double)n_models;
        }
        printf("# SPRT %g,%g: %.1f%% false passes, %.1f%% false failures\n", sprts[i].elo0,
               sprts[i].elo1, 100 * false_passes, 100 * false_failures);
        CHECK_NEAR(false_passes, 0.035, 0.025);
        CHECK_NEAR(false_failures, 0.035, 0.025);
    }
}

SUITE(TEST(a_large_sample_gives_the_textbook_interval),
      TEST(the_opponents_estimate_is_the_mirror_image),
      TEST(a_clean_sweep_has_the_exact_binomial_bound_and_an_open_end),
      TEST(ties_alone_do_not_prove_equality),
      TEST(every_small_sample_has_an_ordered_finite_estimate),
      TEST(a_better_result_never_proves_less), TEST(intervals_hold_the_truth_95_times_in_100),
      TEST(the_ratio_for_coin_tosses_is_walds), TEST(the_test_errs_5_times_in_100_either_way))
