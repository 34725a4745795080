/* Putting a backup in the place of a store. */
#pragma once

#include "store/verify.h"

typedef struct {
    guint64 n_matches;
    guint64 next_match_id;
    char *kept_dir; /* Holds the files that were replaced; NULL if there were none. */
} RestoreReport;

/* Verifies a copy of the backup, and only then lets it replace the database, in one step. Refuses
 * while a daemon or an arena uses the directory. The caller frees `kept_dir`. */
gboolean restore_store(const char *state_dir, const char *backup, VerifyProgressFunc progress,
                       void *data, RestoreReport *report, GError **error);
