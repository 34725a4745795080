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
} VolatilityTerms;

/* The new volatility's squared logarithm is the root of this. */
static double volatility_equation(const VolatilityTerms *terms, double x)
{
    double grown = exp(x);
    double spread = terms->phi_squared + terms->variance + grown;
    return grown * (terms->delta_squared - spread) / (2 * spread * spread) -
           (x - terms->old_log) / (TAU * TAU);
}

/* By the Illinois method. */
static double solve_volatility(const VolatilityTerms *terms)
{
    double excess = terms->delta_squared - terms->phi_squared - terms->variance;
    double a = terms->old_log;
    double b = excess > 0 ? log(excess) : a - TAU;
    double at_a = volatility_equation(terms, a);
    double at_b = volatility_equation(terms, b);
    while (excess <= 0 && at_b < 0) {
        b -= TAU;
        at_b = volatility_equation(terms, b);
    }
    for (int i = 0; i < MOST_ITERATIONS && fabs(b - a) > TOLERANCE; i++) {
        double c = a + (a - b) * at_a / (at_b - at_a);
        double at_c = volatility_equation(terms, c);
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
    VolatilityTerms terms = {
        .phi_squared = phi * phi,
        .variance = 1 / information,
        .delta_squared = delta * delta,
        .old_log = 2 * log(player.volatility),
    };
    double volatility = fmin(solve_volatility(&terms), MOST_VOLATILITY);
    double phi_squared = 1 / (1 / (phi * phi + volatility * volatility) + information);
    return (Glicko){
        .rating = player.rating + POINTS_PER_UNIT * phi_squared * surprise,
        .deviation = fmin(POINTS_PER_UNIT * sqrt(phi_squared), GLICKO_UNRATED.deviation),
        .volatility = volatility,
    };
}

void glicko_rate_match(Glicko *first, Glicko *second, Seat winner)
{
    double score = winner == SEAT_NONE ? 0.5 : winner == SEAT_FIRST;
    GlickoResult of_first = {.opponent = *second, .score = score};
    GlickoResult of_second = {.opponent = *first, .score = 1 - score};
    *first = glicko_update(*first, &of_first, 1);
    *second = glicko_update(*second, &of_second, 1);
}
