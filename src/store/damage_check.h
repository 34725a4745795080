/* Notices when the files of an open database are deleted, overwritten or cut short. SQLite does
 * not: it goes on committing, to no effect or to the ruin of the file. For the writing thread. */
#pragma once

#include "store/db.h"

typedef struct DamageCheck DamageCheck;

/* Once the database has been written to in WAL mode. The connection must outlive the checks.
 * Turns off its automatic checkpoints, which would write to the file unchecked. */
DamageCheck *damage_check_new(Db *db);
void damage_check_free(DamageCheck *check);

/* Between transactions. Returns what has happened to the files, or NULL if all is well. If only the
 * log has been deleted, this first moves what it held into the database. */
const char *damage_check_run(DamageCheck *check);

/* Straight after a check that found nothing: moves the log into the database, if it is long.
 * Returns whether it was, and then another check should follow. */
gboolean damage_check_checkpoint(DamageCheck *check);
