/* Both the intervals and the test compare likelihoods of the five pair scores. Unlike a normal
 * approximation, that stays sound for a handful of pairs, a clean sweep or nothing but ties. */
#include "bots/arena/stats.h"

#include <math.h>

#define HALVINGS 44

static double pair_score(int index)
{
    return (double)index / (PAIR_SCORES - 1);
}

double score_from_elo(double elo)
{
    return 1 / (1 + pow(10, -elo / 400));
}

static double elo_from_score(double score)
{
    return 400 * log10(score / (1 - score));
}

/* How much log-likelihood the results lose if their true mean must be `score`. The likeliest
 * distribution with that mean divides each observed share by 1 + tilt * (its score - mean), and
 * gives whatever is left to a score of 0 or 1. The loss is concave in the tilt. */
static double misfit(const PairCounts *pairs, double score)
{
    double low = -1 / (1 - score);
    double high = 1 / score;
    double tilt = 0;
    for (int step = 0; step < HALVINGS; step++) {
        tilt = (low + high) / 2;
        double slope = 0;
        for (int i = 0; i < PAIR_SCORES; i++) {
            double offset = pair_score(i) - score;
            slope += pairs->counts[i] > 0 ? pairs->counts[i] * offset / (1 + tilt * offset) : 0;
        }
        *(slope > 0 ? &low : &high) = tilt;
    }
    double loss = 0;
    for (int i = 0; i < PAIR_SCORES; i++)
        loss += pairs->counts[i] > 0 ? pairs->counts[i] * log1p(tilt * (pair_score(i) - score)) : 0;
    return MAX(loss, 0);
}

/* How far the pairs' scores lie from their median, added up. */
static double scatter(const PairCounts *pairs)
{
    double least = INFINITY;
    for (int centre = 0; centre < PAIR_SCORES; centre++) {
        double sum = 0;
        for (int i = 0; i < PAIR_SCORES; i++)
            sum += pairs->counts[i] * fabs(pair_score(i) - pair_score(centre));
        least = MIN(least, sum);
    }
    return least;
}

/* The misfit at the ends of a 95% interval. It is Student's correction to the normal value; but
 * pairs that all scored alike say nothing of the spread, and get the exact binomial bound. That
 * caution fades slowly as they scatter, or losing one match would make a sweep more convincing. */
static double tolerated_misfit(const PairCounts *pairs, double n_pairs)
{
    double square = NORMAL_95 * NORMAL_95;
    double student = square / 2 * (1 + (square + 1) / (2 * MAX(n_pairs, 1)));
    return MAX(student, -log(0.025) - scatter(pairs) / 2);
}

/* Searches from the observed score towards `outside`, which is 0 or 1. */
static double interval_end(const PairCounts *pairs, double tolerated, double inside, double outside)
{
    if (inside == outside)
        return outside == 1 ? ELO_UNBOUNDED : -ELO_UNBOUNDED;
    double middle = inside;
    for (int step = 0; step < HALVINGS - 16; step++) {
        middle = (inside + outside) / 2;
        *(misfit(pairs, middle) <= tolerated ? &inside : &outside) = middle;
    }
    return elo_from_score(middle);
}

EloEstimate pairs_estimate(const PairCounts *pairs)
{
    double n_pairs = 0;
    double sum = 0;
    for (int i = 0; i < PAIR_SCORES; i++) {
        n_pairs += pairs->counts[i];
        sum += pairs->counts[i] * pair_score(i);
    }
    if (n_pairs == 0)
        return (EloEstimate){.low = -ELO_UNBOUNDED, .high = ELO_UNBOUNDED, .superiority = 0.5};

    double score = sum / n_pairs;
    double one_tie = 1 / (4 * n_pairs);
    double tolerated = tolerated_misfit(pairs, n_pairs);
    double deviations = NORMAL_95 * sqrt(misfit(pairs, 0.5) / tolerated);
    return (EloEstimate){
        .elo = elo_from_score(CLAMP(score, one_tie, 1 - one_tie)),
        .low = interval_end(pairs, tolerated, score, 0),
        .high = interval_end(pairs, tolerated, score, 1),
        .superiority = erfc(copysign(deviations, 0.5 - score) / G_SQRT2) / 2,
    };
}

double sprt_llr(const Sprt *sprt, const PairCounts *pairs)
{
    return misfit(pairs, score_from_elo(sprt->elo0)) - misfit(pairs, score_from_elo(sprt->elo1));
}

double sprt_bound(void)
{
    return log((1 - SPRT_ERROR_RATE) / SPRT_ERROR_RATE);
}

SprtVerdict sprt_verdict(double llr)
{
    if (fabs(llr) < sprt_bound())
        return SPRT_INCONCLUSIVE;
    return llr > 0 ? SPRT_BETTER : SPRT_NOT_BETTER;
}

const char *sprt_verdict_name(SprtVerdict verdict)
{
    static const char *const names[] = {
        [SPRT_INCONCLUSIVE] = "inconclusive",
        [SPRT_BETTER] = "better",
        [SPRT_NOT_BETTER] = "not-better",
    };
    return names[verdict];
}
