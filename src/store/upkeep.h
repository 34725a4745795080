/* Backing up and verifying. Each works on one moment of the store, whether or not a daemon is
 * writing to it, and never holds the writer up. */
#pragma once

#include "store/reader.h"

/* Writes a database that only its owner may read, whole or not at all. Refuses to replace a file
 * that has anything in it. */
gboolean upkeep_backup(Reader *reader, const char *path, GError **error);

typedef struct {
    Totals totals; /* Recomputed from the matches that could be read. */
    guint64 n_matches;
    guint64 n_problems;
    GPtrArray *problems; /* The texts of the first LIMIT_VERIFY_PROBLEMS. */
} Findings;

void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

typedef void (*VerifyProgressFunc)(void *data, const char *stage, guint64 done, guint64 total);

/* Replays every match, recomputes what is derived from them, and has SQLite check the file. */
Findings *upkeep_verify(Reader *reader, VerifyProgressFunc progress, void *data);
