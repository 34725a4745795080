/* The results so far. Matches are counted in the order of their numbers, whenever they ended, so
 * that the sequential test stops at the same match with any number of jobs. */
#pragma once

#include "bots/arena/contest.h"
#include "bots/arena/distinct_counter.h"

/* One bot against one other, or against all. */
typedef struct {
    Tally tally;
    PairCounts pairs;
    Result unpaired;  /* Of a pair's first match, until its second is counted. */
    guint64 distinct; /* Matches that differ in their moves, or in who sat where. */
    guint64 forfeits[N_REASONS];
    guint64 overruns;
} BotResults;

typedef struct {
    const Schedule *schedule;
    Contest *contest;
    guint64 played;
    Tally first_seat;
    double llr;
    SprtVerdict verdict;

    BotResults *results; /* By bot, then opponent; read them with scores_between(). */
    DistinctCounter *matches_seen;
} Scores;

Scores *scores_new(const Schedule *schedule);
void scores_free(Scores *scores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scores, scores_free)

/* Counts the match whose number is `played`. */
void scores_add(Scores *scores, const ScheduledMatch *scheduled, const Match *match);

/* Whether every match is played, or the test has decided. */
gboolean scores_are_final(const Scores *scores);

BotResults scores_between(const Scores *scores, guint bot, guint opponent);
BotResults scores_of(const Scores *scores, guint bot);
guint64 scores_distinct(const Scores *scores);

/* The tournament's: of TournamentStanding, best first. */
GArray *scores_standings(const Scores *scores);
#define STANDING(standings, place) (&g_array_index(standings, TournamentStanding, place))

/* By bot, fitted together. Of two bots, each gets the whole difference. */
EloEstimate *scores_ratings(const Scores *scores);

/* The share of the points, from 0 to 1. */
double tally_score(const Tally *tally);
guint64 bot_results_forfeits(const BotResults *results);
gboolean bot_results_is_mostly_repeats(const BotResults *results);
