#include "store/glicko.h"

#include <glib.h>
#include <math.h>

#define POINTS_PER_UNIT 173.7178
#define TAU 0.5
#define TOLERANCE 1e-6
#define MOST_ITERATIONS 100

/* Bots play millions of periods, and a long run of upsets can feed the volatility until the
 * numbers overflow. People never come near these bounds. */
#define MOST_VOLATILITY 0.1
#define LEAST_CHANCE 1e-9

/* What a period's results say, on the system's own scale. */
typedef struct {
    double phi_squared;
    double variance;
    double delta_squared;
    double old_log; /* Of the squared volatility. */
} Evidence;

/* The new volatility's squared logarithm is the root of this. */
static double imbalance(const Evidence *evidence, double x)
{
    double grown = exp(x);
    double spread = evidence->phi_squared + evidence->variance + grown;
    return grown * (evidence->delta_squared - spread) / (2 * spread * spread) -
           (x - evidence->old_log) / (TAU * TAU);
}

/* By the Illinois method. */
static double solve_volatility(const Evidence *evidence)
{
    double excess = evidence->delta_squared - evidence->phi_squared - evidence->variance;
    double a = evidence->old_log;
    double b = excess > 0 ? log(excess) : a - TAU;
    double at_a = imbalance(evidence, a);
    double at_b = imbalance(evidence, b);
    while (excess <= 0 && at_b < 0) {
        b -= TAU;
        at_b = imbalance(evidence, b);
    }
    for (int i = 0; i < MOST_ITERATIONS && fabs(b - a) > TOLERANCE; i++) {
        double c = a + (a - b) * at_a / (at_b - at_a);
        double at_c = imbalance(evidence, c);
        if (at_c * at_b <= 0) {
            a = b;
            at_a = at_b;
        } else {
            at_a /= 2;
        }
        b = c;
        at_b = at_c;
    }
    return exp(a / 2);
}

Glicko glicko_update(Glicko player, const GlickoResult *results, size_t n_results)
{
    double information = 0;
    double surprise = 0;
    for (size_t i = 0; i < n_results; i++) {
        double phi = results[i].opponent.deviation / POINTS_PER_UNIT;
        double weight = 1 / sqrt(1 + 3 * phi * phi / (G_PI * G_PI));
        double lead = (player.rating - results[i].opponent.rating) / POINTS_PER_UNIT;
        double chance = 1 / (1 + exp(-weight * lead));
        chance = CLAMP(chance, LEAST_CHANCE, 1 - LEAST_CHANCE);
        information += weight * weight * chance * (1 - chance);
        surprise += weight * (results[i].score - chance);
    }
    double phi = player.deviation / POINTS_PER_UNIT;
    double delta = surprise / information;
    Evidence evidence = {
        .phi_squared = phi * phi,
        .variance = 1 / information,
        .delta_squared = delta * delta,
        .old_log = 2 * log(player.volatility),
    };
    double volatility = fmin(solve_volatility(&evidence), MOST_VOLATILITY);
    double phi_squared = 1 / (1 / (phi * phi + volatility * volatility) + information);
    return (Glicko){
        .rating = player.rating + POINTS_PER_UNIT * phi_squared * surprise,
        .deviation = fmin(POINTS_PER_UNIT * sqrt(phi_squared), GLICKO_UNRATED.deviation),
        .volatility = volatility,
    };
}
