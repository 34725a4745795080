/* The results so far. Matches are counted in the order of their numbers, whenever they ended, so
 * that the sequential test stops at the same match with any number of jobs. */
#pragma once

#include "bots/arena/distinct.h"
#include "bots/arena/plan.h"

/* One bot against one other, or against all. */
typedef struct {
    Tally tally;
    Pairs pairs;
    guint64 distinct; /* Matches that differ in their moves, or in who sat where. */
    guint64 forfeits[N_REASONS];
    guint64 overruns;
} Record;

typedef struct {
    const Plan *plan;
    guint64 played;
    Tally first_seat;
    double llr;
    SprtVerdict verdict;

    Record *records;         /* By bot, then opponent; read them with scores_between(). */
    Result *awaiting_return; /* The same way: the result of a pair's first match. */
    Distinct *matches_seen;
} Scores;

Scores *scores_new(const Plan *plan);
void scores_free(Scores *scores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scores, scores_free)

/* Counts the match whose number is `played`. */
void scores_add(Scores *scores, const Match *match);

/* Whether every match is played, or the test has decided. */
gboolean scores_are_final(const Scores *scores);

Record scores_between(const Scores *scores, guint bot, guint opponent);
Record scores_of(const Scores *scores, guint bot);
guint64 scores_distinct(const Scores *scores);

/* Fills the list with the bots, highest score first. */
void scores_rank(const Scores *scores, guint ranking[LIMIT_ARENA_BOTS]);

/* The share of the points, from 0 to 1. */
double tally_score(const Tally *tally);
guint64 record_forfeits(const Record *record);
gboolean record_is_mostly_repeats(const Record *record);

/* A match keeps its seats' overruns in its detail, so that they are stored and shown with it. */
char *detail_compose(const guint overruns[2], const char *forfeit);
