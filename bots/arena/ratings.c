#include "bots/arena/ratings.h"

#include <math.h>

#define ELO_PER_LOGIT (400 / G_LN10)
#define MOST_STEPS 200
#define LONGEST_STEP_LOGITS 1.0
#define CLOSE_ENOUGH_LOGITS 1e-7
/* Holds groups that have not met to the same average. */
#define PULL_TO_ZERO 1e-6
/* A few pairs say little of their spread, so this many of the usual spread are counted in. */
#define USUAL_PAIRS 4

/* The matrices are by bot and then opponent. */
typedef struct {
    gsize n;
    const PairCounts *pairs;
    double *points;
    double *logits;
    double *inverse; /* Of the information matrix. */
} Fit;

static double count_pairs(const PairCounts *pairs)
{
    double count = 0;
    for (int i = 0; i < PAIR_SCORES; i++)
        count += pairs->counts[i];
    return count;
}

static double count_points(const PairCounts *pairs)
{
    double points = 0;
    for (int i = 0; i < PAIR_SCORES; i++)
        points += pairs->counts[i] * i / 2;
    return points;
}

/* Where one group has never taken a point from another, the likeliest gap is endless. Only the
 * pairings across such a gap get ties added, at most one for each bot. */
static void bound_sweeps(Fit *fit)
{
    gsize n = fit->n;
    gsize n_cells = n * n;
    g_autofree guint8 *reaches = g_new0(guint8, n_cells);
    g_autofree guint *opponents = g_new0(guint, n);
    for (gsize i = 0; i < n; i++) {
        for (gsize j = 0; j < n; j++) {
            reaches[i * n + j] = fit->points[i * n + j] > 0;
            opponents[i] += count_pairs(&fit->pairs[i * n + j]) > 0;
        }
    }
    for (gsize via = 0; via < n; via++) {
        for (gsize from = 0; from < n; from++) {
            for (gsize to = 0; to < n && reaches[from * n + via]; to++)
                reaches[from * n + to] |= reaches[via * n + to];
        }
    }
    for (gsize i = 0; i < n; i++) {
        for (gsize j = 0; j < n; j++) {
            if (count_pairs(&fit->pairs[i * n + j]) > 0 &&
                !(reaches[i * n + j] && reaches[j * n + i]))
                fit->points[i * n + j] += 0.5 / MAX(opponents[i], opponents[j]);
        }
    }
}

static double expected_score(const Fit *fit, gsize bot, gsize opponent)
{
    return 1 / (1 + exp(fit->logits[opponent] - fit->logits[bot]));
}

static double count_matches(const Fit *fit, gsize bot, gsize opponent)
{
    return fit->points[bot * fit->n + opponent] + fit->points[opponent * fit->n + bot];
}

/* Gauss-Jordan, in place. A positive definite matrix needs no choice of pivots. */
static void invert(double *matrix, gsize n)
{
    for (gsize pivot = 0; pivot < n; pivot++) {
        double *pivot_row = matrix + pivot * n;
        double scale = 1 / pivot_row[pivot];
        pivot_row[pivot] = 1;
        for (gsize j = 0; j < n; j++)
            pivot_row[j] *= scale;
        for (double *row = matrix; row < matrix + n * n; row += n) {
            if (row == pivot_row)
                continue;
            double factor = row[pivot];
            row[pivot] = 0;
            for (gsize j = 0; j < n; j++)
                row[j] -= factor * pivot_row[j];
        }
    }
}

/* One step of Newton's method. Returns its length. */
static double improve(Fit *fit)
{
    gsize n = fit->n;
    g_autofree double *slopes = g_new0(double, n);
    for (gsize i = 0; i < n; i++) {
        /* The 1 in every cell keeps the sum of the ratings where it is. */
        double diagonal = 1 + PULL_TO_ZERO;
        slopes[i] = -PULL_TO_ZERO * fit->logits[i];
        for (gsize j = 0; j < n; j++) {
            double expected = expected_score(fit, i, j);
            double information = count_matches(fit, i, j) * expected * (1 - expected);
            slopes[i] += fit->points[i * n + j] - count_matches(fit, i, j) * expected;
            fit->inverse[i * n + j] = 1 - information;
            diagonal += information;
        }
        fit->inverse[i * n + i] = diagonal;
    }
    invert(fit->inverse, n);
    g_autofree double *steps = g_new0(double, n);
    double length = 0;
    for (gsize i = 0; i < n; i++) {
        for (gsize j = 0; j < n; j++)
            steps[i] += fit->inverse[i * n + j] * slopes[j];
        length = MAX(length, fabs(steps[i]));
    }
    for (gsize i = 0; i < n; i++)
        fit->logits[i] += steps[i] / MAX(length / LONGEST_STEP_LOGITS, 1);
    return length;
}

/* Of a pairing's points. It is measured on pairs of matches, since those are independent. */
static double points_variance(const Fit *fit, gsize bot, gsize opponent)
{
    const PairCounts *pairs = &fit->pairs[bot * fit->n + opponent];
    double expected = expected_score(fit, bot, opponent);
    double squares = USUAL_PAIRS * 2 * expected * (1 - expected);
    for (int i = 0; i < PAIR_SCORES; i++)
        squares += pairs->counts[i] * pow(i / 2.0 - 2 * expected, 2);
    return count_matches(fit, bot, opponent) / 2 * squares / (count_pairs(pairs) + USUAL_PAIRS);
}

static EloEstimate estimate(const Fit *fit, const double *variances, gsize bot)
{
    gsize n = fit->n;
    const double *influence = fit->inverse + bot * n;
    double variance = 0;
    double taken = 0;
    double given = 0;
    for (gsize i = 0; i < n; i++) {
        taken += count_points(&fit->pairs[bot * n + i]);
        given += count_points(&fit->pairs[i * n + bot]);
        for (gsize j = 0; j < i; j++)
            variance += variances[i * n + j] * pow(influence[i] - influence[j], 2);
    }
    double elo = fit->logits[bot] * ELO_PER_LOGIT;
    double margin = NORMAL_95 * sqrt(variance) * ELO_PER_LOGIT;
    return (EloEstimate){.elo = elo,
                         .low = taken > 0 ? MAX(elo - margin, -ELO_UNBOUNDED) : -ELO_UNBOUNDED,
                         .high = given > 0 ? MIN(elo + margin, ELO_UNBOUNDED) : ELO_UNBOUNDED};
}

EloEstimate *ratings_fit(const PairCounts *pairs, guint n_bots)
{
    gsize n = n_bots;
    gsize n_cells = n * n;
    g_autofree double *points = g_new0(double, n_cells);
    g_autofree double *logits = g_new0(double, n);
    g_autofree double *inverse = g_new0(double, n_cells);
    Fit fit = {.n = n, .pairs = pairs, .points = points, .logits = logits, .inverse = inverse};
    for (gsize at = 0; at < n * n; at++)
        points[at] = count_points(&pairs[at]);
    bound_sweeps(&fit);
    for (int step = 0; step < MOST_STEPS && improve(&fit) > CLOSE_ENOUGH_LOGITS; step++)
        continue;

    g_autofree double *variances = g_new0(double, n_cells);
    for (gsize bot = 0; bot < n; bot++) {
        for (gsize opponent = 0; opponent < bot; opponent++)
            variances[bot * n + opponent] = points_variance(&fit, bot, opponent);
    }
    EloEstimate *estimates = g_new(EloEstimate, n);
    for (gsize bot = 0; bot < n; bot++)
        estimates[bot] = estimate(&fit, variances, bot);
    return estimates;
}
