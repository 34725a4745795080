/* A store for one test, with a reader beside it. */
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
    TempDir *dir; /* NULL for a temporary store. */
    guint kept_matches;
    Store *store;
    Reader *reader;
    guint n_sent;
    GArray *recorded; /* The ids that the observer has heard of. */
    guint n_failures;
} TestStore;

TestStore *test_store_new(void);
TestStore *test_store_new_temporary(guint kept_matches);
void test_store_free(TestStore *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestStore, test_store_free)

void test_store_reopen(TestStore *test);

/* A rated match of tic-tac-toe, ended by the rules, with no id. */
Match rated_match(const char *first, const char *second, const char *moves);

/* Gives the match the next id, unless it has one, and does not wait. */
guint64 test_store_send(TestStore *test, Match match);
/* Until all that was sent is on disk. */
void test_store_wait(TestStore *test);
/* All three of the above. */
guint64 test_store_play(TestStore *test, const char *first, const char *second, const char *moves);

/* With a NULL token, opens the name. Returns the store's error, or NULL. */
GError *test_store_register(TestStore *test, const char *name, const char *token);

/* Runs SQL on a connection of its own, as another program would. */
void test_store_run_sql(TestStore *test, const char *sql);

/* What verify finds, a line each. */
char *test_store_problems(TestStore *test);
