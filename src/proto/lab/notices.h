/* Keeps a class of students from filling the log with one remark. A server has one count for each
 * kind of remark that sound programs cause too. */
#pragma once

#include "proto/lab/silence.h"

/* The first ones are the values of SilenceKind. */
typedef enum {
    NOTICE_NAMELESS_CLOSE = N_SILENCE_KINDS,
    NOTICE_QUICK_CLOSE,
    NOTICE_RENAMED,
    NOTICE_GUESSING,
} Notice;
#define N_NOTICES (NOTICE_GUESSING + 1)

/* Start it as zeros. */
typedef struct LabNotices {
    gint64 period_start_ms[N_NOTICES];
    guint counts[N_NOTICES];
} LabNotices;

/* Counts one, and returns whether it may be logged. */
gboolean notices_admit(LabNotices *notices, Notice notice, gint64 now_ms);
