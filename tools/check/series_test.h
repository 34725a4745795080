/* Plays one series with the tested program, and checks all that the lab assignment requires. */
#pragma once

#include "tools/check/conversation.h"
#include "tools/check/planner.h"

/* Returns whether the series came to a proper end. */
gboolean series_test_run(const Checker *checker);

/* The rest is shared with the files that judge and diagnose. */
typedef struct {
    Conversation conv;
    MovePlanner *planner;
    CheckReport *report;
    int n_rematches;
    Board last_board;               /* Of the latest match that has ended. */
    Check last_stop;                /* The check that its ending belongs to. */
    gboolean has_reached[N_CHECKS]; /* For the three endings. */
    gboolean has_moved;             /* The tested program has moved in this match. */
    guint answered_kinds;           /* See Silence. */
    gboolean was_asked_to_quit;
    gboolean name_explains_silence;
    gboolean will_hang_up; /* We hang up in this match after it has moved. */
    char *last_note;       /* On a delay, so that it is not repeated. */
} SeriesTest;

/* The check that this finished match's ending belongs to. */
Check series_test_stop_check(const SeriesTest *test);

/* "it had won", for such a check. */
const char *describe_ending(Check stop_check);
