/* A tournament's pairings and standings: results in, pairings and a ranking out. It does no I/O and
 * plays no match. Everything follows from the pairings, the results and who has withdrawn, in
 * whatever order they are given, so those three are all that a driver must keep. */
#pragma once

#include "model/match.h"

#define NO_ENTRANT G_MAXUINT

typedef enum {
    TOURNAMENT_ROUND_ROBIN,
    TOURNAMENT_SWISS,
    TOURNAMENT_KNOCKOUT,
    TOURNAMENT_GAUNTLET, /* The first entrant meets each of the others. */
} TournamentFormat;

const char *tournament_format_name(TournamentFormat format);
/* Ignores case. */
gboolean tournament_format_parse(const char *text, TournamentFormat *format, GError **error);

typedef struct {
    TournamentFormat format;
    guint n_rounds;  /* Of a Swiss; 0 gives as many as a knockout would have. */
    guint64 matches; /* Of each pairing, at least 1. */
    guint64 seed;    /* For the draw, which seeds the entrants and breaks the last tie. */
} TournamentRules;

guint tournament_count_rounds(const TournamentRules *rules, guint n_entrants);

/* Two entrants' matches in one round. Entrants are numbered from 0, in the order given. */
typedef struct {
    guint round; /* From 1. */
    /* The first moves first in its matches 0, 2, 4 and so on. In a bye, the second is NO_ENTRANT.
     */
    guint entrants[2];
    guint64 n_results; /* With the matches that nobody came to, which the tally leaves out. */
    Tally tally;       /* From the first entrant's side. */
} Pairing;

typedef struct Tournament Tournament;

/* It takes at least two names, and copies them. No round is paired yet. */
Tournament *tournament_new(const TournamentRules *rules, const char *const *names, guint n_names);
void tournament_free(Tournament *tournament);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tournament, tournament_free)

/* With the true number of rounds, in every format. */
const TournamentRules *tournament_rules(const Tournament *tournament);
guint tournament_n_entrants(const Tournament *tournament);
const char *tournament_name_of(const Tournament *tournament, guint entrant);
/* The latest round that is paired; 0 before the first. */
guint tournament_round(const Tournament *tournament);

/* Pairings are numbered from 0, round after round. Adding one may move the others in memory. */
guint tournament_n_pairings(const Tournament *tournament);
const Pairing *tournament_pairing(const Tournament *tournament, guint number);

/* Pairs the next round, or returns FALSE if none is left. In a Swiss or a knockout the round before
 * must be over. Withdrawals can leave the new round with nothing to play. */
gboolean tournament_pair_round(Tournament *tournament);

/* Puts back a stored pairing. Returns FALSE, and changes nothing, if it cannot be the next one. */
gboolean tournament_add_pairing(Tournament *tournament, guint round, guint first, guint second);

/* The result is the first entrant's. RESULT_NONE is a match that nobody came to. */
void tournament_add_result(Tournament *tournament, guint number, Result result);
/* Puts back all of a pairing's stored results. */
void tournament_set_results(Tournament *tournament, guint number, guint64 n_results, Tally tally);

/* The entrant plays no more. Each match that it still owes scores as a win for its opponent. */
void tournament_withdraw(Tournament *tournament, guint entrant);
gboolean tournament_has_withdrawn(const Tournament *tournament, guint entrant);

/* How many of the pairing's matches are still to end. When a knockout's pairing ends level, this
 * rises once, for one more match from each seat. */
guint64 tournament_matches_left(const Tournament *tournament, const Pairing *pairing);

/* Who has won a pairing that is over. NO_ENTRANT if it goes on, or is level outside a knockout. In
 * a knockout, the better seed wins a pairing that stays level. */
guint tournament_pairing_winner(const Tournament *tournament, const Pairing *pairing);

/* Whether every pairing so far is over. */
gboolean tournament_round_is_over(const Tournament *tournament);
gboolean tournament_is_finished(const Tournament *tournament);

typedef struct {
    guint entrant;
    guint seeding; /* Its place in the draw, from 0. */
    /* 1 for a win and 0.5 for a tie. A bye scores as winning every match of a pairing. */
    double points;
    Tally tally; /* Of the matches that took place. */
    guint byes;
    guint rounds_survived; /* Only in a knockout: the pairings that it has won. */
    /* In a Swiss, its opponents' points (Buchholz). In a round robin or a gauntlet, its points
     * against those who are level with it. */
    double first_tie_break;
    /* Each opponent's points, times the share that it took from that opponent (Sonneborn-Berger).
     */
    double second_tie_break;
} TournamentStanding;

/* Of TournamentStanding, best first. The order is by rounds survived, then points (in a gauntlet,
 * points a match), the two tie-breaks, wins, and last the draw. So no rank is shared. */
GArray *tournament_standings(const Tournament *tournament);
