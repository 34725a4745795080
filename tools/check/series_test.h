/* Plays one series with the tested program, and checks all that the lab assignment requires. */
#pragma once

#include "tools/check/conversation.h"
#include "tools/check/planner.h"

/* Returns whether the series came to a proper end. */
gboolean series_test_run(const Checker *checker);

/* The rest is shared with diagnose.c. */
typedef struct {
    Conversation conv;
    MovePlanner *planner;
    CheckReport *report;
    int n_rematches;
    Check last_stop;       /* The check that the previous match's ending belongs to. */
    gboolean has_moved;    /* The tested program has moved in this match. */
    gboolean will_hang_up; /* We hang up in this match after it has moved. */
} SeriesTest;

/* The check that this finished match's ending belongs to. */
Check series_test_stop_check(const SeriesTest *test);

/* "it had won", for such a check. */
const char *describe_ending(Check stop_check);

/* Fails the check that most likely explains what was received at this point. */
void diagnose_failure(SeriesTest *test, ReceivedKind kind);
