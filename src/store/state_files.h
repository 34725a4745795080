/* The files of a state directory: locking it, and opening its database without harming one that
 * is refused. */
#pragma once

#include "store/db.h"
#include "store/store.h"

#define STATE_DATABASE_NAME "noughts.db"
/* Left by a store that found its files damaged. The first line is its next free match id. */
#define STATE_DAMAGE_NAME "damaged.txt"

/* This byte of a database has this value once it has had a log of its own. A backup has not. */
#define DATABASE_WRITE_VERSION_OFFSET 18
#define DATABASE_WRITE_VERSION_WAL 2

/* Creates the directory as needed. Returns a descriptor that holds the lock, or -1. */
int state_dir_lock(const char *state_dir, GError **error);

/* For the holder of the lock: creates or inspects the database, and calls schema_upgrade(). */
Db *state_dir_open_to_write(const char *state_dir, UpgradeProgressFunc report, void *data,
                            GError **error);

/* Has the next start check the whole database, and skip the ids that have been handed out. */
void state_dir_mark_damaged(const char *state_dir, guint64 next_id, const char *why);
/* The id that was given to the call above; 0 if there is no mark. */
guint64 state_dir_marked_next_id(const char *state_dir);
void state_dir_clear_mark(const char *state_dir);

/* The next free match id, as far as files that may be damaged still tell; else 0. */
guint64 state_dir_guess_next_id(const char *state_dir);

/* To read, whatever its name. Creates no file beside it, unless it has a log of its own. */
Db *database_open_backup(const char *path, GError **error);

/* Of the current format version, or an older one. */
Db *state_dir_open_to_read(const char *state_dir, GError **error);
