/* A store in a directory of its own, with a reader beside it. */
#pragma once

#include "games/registry.h"
#include "store/db.h"
#include "store/reader.h"
#include "store/store.h"
#include "tests/support/check.h"

#define FIRST_WINS "1 4 2 5 3"
#define SECOND_WINS "1 4 2 5 9 6"
#define TIE "1 2 3 5 4 6 8 7 9"

typedef struct {
    TempDir *dir;
    Store *store;
    Reader *reader;
    guint n_sent;
    GArray *recorded; /* The ids that the observer has heard of. */
    guint n_failures;
} Rig;

Rig *rig_new(void);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

void rig_reopen(Rig *rig);

/* A rated match of tic-tac-toe, ended by the rules, with no id. */
Match rig_match(const char *first, const char *second, const char *moves);

/* Gives the match the next id, unless it has one, and does not wait. */
guint64 rig_send(Rig *rig, Match match);
/* Until all that was sent is on disk. */
void rig_wait(Rig *rig);
/* All three of the above. */
guint64 rig_play(Rig *rig, const char *first, const char *second, const char *moves);

/* With a NULL token, opens the name. Returns the store's error, or NULL. */
GError *rig_register(Rig *rig, const char *name, const char *token);

/* Runs SQL on a connection of its own, as another program would. */
void rig_tamper(Rig *rig, const char *sql);

/* What verify finds, a line each. */
char *rig_problems(Rig *rig);
