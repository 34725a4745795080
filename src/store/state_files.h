/* The files of a state directory: locking it, and opening its database without harming one that
 * is refused. */
#pragma once

#include "store/db.h"
#include "store/store.h"

#define STATE_DATABASE_NAME "noughts.db"

/* Creates the directory as needed. Returns a descriptor that holds the lock, or -1. */
int state_dir_lock(const char *state_dir, GError **error);

/* For the holder of the lock: creates or inspects the database, and calls schema_upgrade(). */
Db *state_dir_open_to_write(const char *state_dir, UpgradeProgressFunc report, void *data,
                            GError **error);

/* SQLite goes on committing to files that have been deleted. These descriptors show when they are.
 */
typedef struct {
    int database_fd;
    int log_fd;
} FileWatch;

/* Once the database is open. */
FileWatch file_watch_start(const char *state_dir);
void file_watch_stop(const FileWatch *watch);
/* Between transactions: fails the connection if what it commits would not last. */
void file_watch_check(const FileWatch *watch, Db *db);

/* Of the current format version, or an older one. */
Db *state_dir_open_to_read(const char *state_dir, GError **error);

/* Leaves any ".." alone, which may follow a symbolic link. */
char *path_make_absolute(const char *path);

/* Gives a finished file its real name, so that a power cut leaves all of it there or none. */
gboolean file_rename_durably(const char *draft, const char *path, GError **error);
