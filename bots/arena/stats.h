/* What results say about strength. The unit of evidence is a pair of matches, one from each seat
 * and both from one opening: its two results are not independent, but pairs are. */
#pragma once

#include <glib.h>

#define PAIR_SCORES 5
#define ELO_UNBOUNDED 9999 /* Stands for the open end of a clean sweep's interval. */
#define SPRT_ERROR_RATE 0.05
#define NORMAL_95 1.959964

/* How many pairs gave 0, 0.5, 1, 1.5 and 2 points. A match without its return is half a pair. */
typedef struct {
    double counts[PAIR_SCORES];
} PairCounts;

typedef struct {
    double elo; /* In a clean sweep, as if one match had been tied. */
    double low; /* The 95% interval. */
    double high;
    double superiority; /* The confidence, from 0 to 1, that the true Elo is above 0. */
} EloEstimate;

/* The share of the points that a bot takes when it is this much stronger. */
double score_from_elo(double elo);

EloEstimate pairs_estimate(const PairCounts *pairs);

/* Wald's sequential test of "the difference is elo1" against "it is elo0", the lower. */
typedef struct {
    double elo0;
    double elo1;
} Sprt;

typedef enum {
    SPRT_INCONCLUSIVE,
    SPRT_BETTER,
    SPRT_NOT_BETTER,
} SprtVerdict;

/* The log-likelihood ratio, and the distance from 0 at which it decides. */
double sprt_llr(const Sprt *sprt, const PairCounts *pairs);
double sprt_bound(void);

SprtVerdict sprt_verdict(double llr);
const char *sprt_verdict_name(SprtVerdict verdict);
