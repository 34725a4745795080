/* The checks of what the lab fixes, all on one connection. */
#pragma once

#include "tools/check/steer.h"
#include "tools/check/talk.h"

/* Returns whether the series came to a proper end. */
gboolean exam_run(const Visit *visit);

/* The rest is for blame.c. */
typedef struct {
    Talk talk;
    Steer *steer;
    Report *report;
    int n_rematches;
    Check last_stop;       /* The check that the previous match's ending belongs to. */
    gboolean has_moved;    /* The other side, in this match. */
    gboolean will_hang_up; /* In this match, once it has moved. */
} Exam;

/* The check that this finished match's ending belongs to. */
Check exam_stop_check(const Exam *exam);

/* "it had won", for such a check. */
const char *exam_ending(Check stop_check);

/* Fails the check that this trouble, at this point, most likely comes from. */
void exam_blame(Exam *exam, HearingKind kind);
