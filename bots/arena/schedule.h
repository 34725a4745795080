/* A run as it was asked for, and the matches that follow from that.
 *
 * Matches are numbered from 0, in rounds where each pairing plays once. A match depends only on its
 * number and the seed, so a run can be spread over jobs, cut short, resumed and made longer. */
#pragma once

#include "bots/arena/stats.h"
#include "model/match.h"

typedef struct {
    char name[NAME_SIZE];
    const char *strategy;
    gboolean takes_openings;
} Entrant;

typedef struct {
    const GameRules *rules;
    Entrant bots[LIMIT_ARENA_BOTS];
    guint n_bots;
    guint64 matches;     /* Of each pairing. */
    gint64 turn_time_ms; /* 0 gives each kind of bot its own. */
    guint64 opening_plies;
    guint64 seed;
    gboolean has_sprt; /* Of the first pairing. */
    Sprt sprt;
} Schedule;

typedef struct {
    guint64 number;
    guint64 round;
    guint pairing;
    guint bots[2];    /* By seat. In even rounds, the one that was named earlier moves first. */
    guint64 seeds[2]; /* By seat. */
} ScheduledMatch;

guint schedule_n_pairings(const Schedule *schedule);
guint64 schedule_n_matches(const Schedule *schedule);
ScheduledMatch schedule_match(const Schedule *schedule, guint64 number);

/* The start of a match. Each odd round replays the openings of the round before. */
Board schedule_opening(const Schedule *schedule, const ScheduledMatch *scheduled);
guint64 schedule_seed(const Schedule *schedule, const ScheduledMatch *scheduled, Seat seat);

/* Whether enough random openings of this length leave a match worth playing. */
gboolean opening_length_is_playable(const GameRules *rules, guint64 plies);

/* A hash of a hash and one more value. */
guint64 hash_extend(guint64 hash, guint64 value);
