/* A run as it was asked for, and the seeds and openings that follow from that. */
#pragma once

#include "bots/arena/stats.h"
#include "bots/player/program_options.h"
#include "model/match.h"
#include "tournament/tournament.h"

#define ARENA_TOURNAMENT "arena"

typedef struct {
    char name[NAME_SIZE];
    const char *strategy;
    const char *folder; /* The name of its folder in --bots, safe to show; or NULL. */
    gboolean takes_openings;
    /* From --set, and otherwise NULL or 0. */
    const char *directory;
    gint64 turn_time_ms;
    TimeControl clock;
} Entrant;

typedef struct {
    const GameRules *rules;
    Entrant bots[LIMIT_ARENA_BOTS];
    guint n_bots;
    TournamentFormat format;
    guint64 rounds; /* Of a Swiss; 0 for the usual number. */
    /* A contest does, for its audience. A comparison of bots plays one match of every pairing and
     * then the next, so that its results are balanced whenever it stops. */
    gboolean plays_by_rounds;
    guint64 matches;     /* Of each pairing. */
    gint64 turn_time_ms; /* 0 gives each kind of bot its own. */
    TimeControl clock;
    ProgramOptions programs;
    guint64 opening_plies;
    GPtrArray *openings; /* A GBytes of Moves for each line of --openings; or NULL. */
    guint64 seed;
    gboolean has_sprt; /* Of the first two bots. */
    Sprt sprt;
} Schedule;

typedef struct {
    guint64 number; /* From 0, in the run. */
    guint round;    /* These two place it in the tournament. */
    guint pairing;
    guint64 index;    /* From 0, in its pairing. */
    guint bots[2];    /* By seat. */
    guint64 seeds[2]; /* By seat. */
} ScheduledMatch;

/* NO_ENTRANT if there is none. */
guint schedule_find_bot(const Schedule *schedule, const char *name);

TournamentRules schedule_tournament_rules(const Schedule *schedule);
/* Whether every pairing is known before the first result. */
gboolean schedule_has_fixed_plan(const Schedule *schedule);
/* Without a knockout's play-offs. */
guint64 schedule_n_matches(const Schedule *schedule);

/* Numbers the pairs 0-1, 0-2, 1-2, 0-3 and so on, which more bots do not disturb. */
guint bot_pair_number(guint one, guint other);

/* The start of a match. Each odd match of a pairing replays the opening of the one before. */
Board schedule_opening(const Schedule *schedule, const ScheduledMatch *scheduled);
Match schedule_start_match(const Schedule *schedule, const ScheduledMatch *scheduled, guint64 id,
                           Board opening);
guint64 schedule_seed(const Schedule *schedule, const ScheduledMatch *scheduled, Seat seat);

/* Whether enough random openings of this length leave a match worth playing. */
gboolean opening_length_is_playable(const GameRules *rules, guint64 plies);

/* A hash of a hash and one more value. */
guint64 hash_extend(guint64 hash, guint64 value);
