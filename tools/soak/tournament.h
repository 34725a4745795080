/* Tournaments, one after another, among the same few bots. tournament.c runs them as an operator
 * would, entrant_bot.c plays in them, and tournament_check.c checks what the server made of one. */
#pragma once

#include "tools/soak/pair.h"
#include "tools/soak/scratch_daemon.h"

/* Odd, so that there are byes; and enough for a Swiss to need no second meeting. */
#define N_ENTRANTS 7

/* What an entrant's `finished` line said. */
typedef struct {
    guint64 rank;
    double points;
} Placing;

struct SoakTournament {
    Soak *soak;
    ScratchDaemon *daemon;
    BotPair *entrants[N_ENTRANTS]; /* In each, only the first bot plays. */
    guint number;                  /* Chooses the name, the format and the game. */
    gboolean is_under_way;
    char name[NAME_SIZE];
    TournamentFormat format;
    guint n_kills_before;
    gint64 progressed_at_ms;
    GHashTable *entered;   /* The bots that were told `joined`. */
    GHashTable *announced; /* The ids of the matches whose `over` a bot has heard. */
    Placing placings[N_ENTRANTS];
};

extern const SoakBotProtocol entrant_bot_level;

/* Adds its entrants to `pairs`, and counts among the pairs playing until the run winds down. */
SoakTournament *soak_tournament_new(Soak *soak, ScratchDaemon *daemon, const char *name_prefix,
                                    guint index, GPtrArray *pairs);
void soak_tournament_free(SoakTournament *tournament);

/* For entrants. The tournament starts once all have joined. */
void soak_tournament_note_joined(SoakTournament *tournament, SoakBot *bot);
void soak_tournament_note_result(SoakTournament *tournament, guint64 match_id);
void soak_tournament_note_placing(SoakTournament *tournament, const SoakBot *bot, Placing placing);
/* Whether it has gone too long without a result. */
gboolean soak_tournament_is_stuck(const SoakTournament *tournament);

/* Call it when every entrant has heard `finished`. Also counts the matches in the totals. */
gboolean soak_tournament_check(SoakTournament *tournament, GError **error);
