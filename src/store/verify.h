/* Checking one moment of a store, whether or not a daemon is writing to it. */
#pragma once

#include "store/reader.h"

typedef struct {
    Totals totals; /* Recomputed from the matches that could be read. */
    guint64 n_matches;
    guint64 n_problems;
    GPtrArray *problems; /* The texts of the first LIMIT_VERIFY_PROBLEMS. */
} VerifyReport;

void verify_report_free(VerifyReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VerifyReport, verify_report_free)

typedef void (*VerifyProgressFunc)(void *data, const char *stage, guint64 done, guint64 total);

/* Replays every match, recomputes what is derived from them, and has SQLite check the file. */
VerifyReport *verify_store(Reader *db, VerifyProgressFunc progress, void *data);
