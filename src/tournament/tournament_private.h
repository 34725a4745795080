/* A tournament's state, and the calls between this folder's files. */
#pragma once

#include "tournament/tournament.h"

typedef struct {
    char name[NAME_SIZE];
    guint seeding;
    guint last_round; /* The latest in which it is paired. */
    gboolean has_withdrawn;
} TournamentEntrant;

struct Tournament {
    TournamentRules rules;
    TournamentEntrant *entrants;
    guint n_entrants;
    guint *by_seeding; /* The entrants, best seed first. */
    GArray *pairings;
    guint round;
};

static inline gboolean pairing_is_bye(const Pairing *pairing)
{
    return pairing->entrants[1] == NO_ENTRANT;
}

/* tournament.c */
void tournament_append_pairing(Tournament *tournament, guint first, guint second);
/* Side 0 is the first entrant's. */
double tournament_pairing_points(const Tournament *tournament, const Pairing *pairing, int side);
/* By entrant: how many more matches it was to open than its opponents were. */
int *tournament_seat_balances(const Tournament *tournament);

/* formats.c: each pairs the round that the tournament has just moved on to. */
void round_robin_pair(Tournament *tournament);
void gauntlet_pair(Tournament *tournament);
void knockout_pair(Tournament *tournament);
/* The circle method for an even number of places: who sits at a table in a round, both from 0. */
void round_robin_table(guint n_places, guint round, guint table, guint places[2]);

/* swiss.c */
void swiss_pair(Tournament *tournament);
