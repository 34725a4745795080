/* Plays matches between the bots, any number at once. It keeps each bot's players from one match
 * to the next, and starts another when all of them are busy. */
#pragma once

#include "bots/arena/plan.h"
#include "net/reactor.h"

typedef struct Umpire Umpire;

/* Called by the main loop. */
typedef struct {
    void (*moved)(void *data, const Match *match);
    /* Its players are free again. `stderr_tail` is the loser's in a forfeit, and otherwise NULL. */
    void (*ended)(void *data, const Fixture *fixture, const Match *match, const char *stderr_tail);
} UmpireObserver;

/* Fails unless every bot can start. */
Umpire *umpire_new(Reactor *reactor, const Plan *plan, const char *log_dir,
                   const UmpireObserver *observer, void *data, GError **error);

/* Drops the matches under way, and ends every program. Not from inside an observer. */
void umpire_free(Umpire *umpire);

/* Plays on in the caller's match, which holds its opening, and must last until it has ended. */
gboolean umpire_start(Umpire *umpire, const Fixture *fixture, Match *match, GError **error);
