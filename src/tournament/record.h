/* A named tournament as it is stored and shown: its terms, its entries and how far it has got. */
#pragma once

#include "tournament/tournament.h"

typedef enum {
    TOURNAMENT_OPEN,
    TOURNAMENT_RUNNING,
    TOURNAMENT_FINISHED,
    TOURNAMENT_CANCELLED,
} TournamentState;

const char *tournament_state_name(TournamentState state);
gboolean tournament_state_from_name(const char *name, TournamentState *state);

/* 1 to 32 ASCII letters, digits, '-' and '_', starting with a letter or digit. Case is ignored. */
gboolean tournament_name_check(const char *name, GError **error);

typedef struct {
    char name[NAME_SIZE];
    const GameRules *game;
    TournamentRules rules;
    TimeControl clock;
    gint64 no_show_ms;
    gint64 pace_ms;
    gboolean is_arena; /* An arena plays it, so a daemon only shows it. */
} TournamentTerms;

typedef struct {
    char name[NAME_SIZE];
    gboolean is_registered; /* It was entered with the name's token. */
    gboolean has_withdrawn;
    guint rank; /* These two are set when the tournament finishes. */
    double points;
} TournamentEntry;

typedef struct {
    TournamentTerms terms;
    TournamentState state;
    GArray *entries;        /* Of TournamentEntry, by entrant. */
    Tournament *tournament; /* NULL until it starts. */
} TournamentRecord;

/* It is open, and has no entries. */
TournamentRecord *tournament_record_new(const TournamentTerms *terms);
void tournament_record_free(TournamentRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TournamentRecord, tournament_record_free)

/* The pointers last until an entry is added or removed. */
TournamentEntry *tournament_record_add_entry(TournamentRecord *record, const char *name);
void tournament_record_rename(TournamentRecord *record, guint entrant, const char *name);
TournamentEntry *tournament_record_entry(const TournamentRecord *record, guint entrant);

/* Needs two entries. No round is paired yet. */
void tournament_record_start(TournamentRecord *record);
/* Gives each entry its rank, whether or not every match has been played. */
void tournament_record_finish(TournamentRecord *record);

/* NULL unless it has finished. */
const char *tournament_record_winner(const TournamentRecord *record);
/* The first round that has a match left, else the last that is paired; 0 before the start. */
guint tournament_record_round(const TournamentRecord *record);
/* Before the start, as many as its entries would play. */
guint tournament_record_n_rounds(const TournamentRecord *record);
/* As tournament_standings(). Before the start, the entries in order and with no points. */
GArray *tournament_record_standings(const TournamentRecord *record);
