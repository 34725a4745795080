/* The files of a state directory: locking it, and opening its database without harming one that
 * is refused. */
#pragma once

#include "store/db.h"

#define STATE_DATABASE_NAME "noughts.db"

/* Creates the directory as needed. Returns a descriptor that holds the lock, or -1. */
int files_lock(const char *state_dir, GError **error);

/* For the holder of the lock: creates or inspects the database, and migrates it. */
Db *files_open_to_write(const char *state_dir, GError **error);

/* SQLite goes on committing to files that have been deleted. These descriptors tell. */
typedef struct {
    int database_fd;
    int log_fd;
} FileWatch;

/* Once the database is open. */
FileWatch files_watch(const char *state_dir);
void files_unwatch(const FileWatch *watch);
/* Between transactions: fails the connection if what it commits would not last. */
void files_check_watched(const FileWatch *watch, Db *db);

/* Of the current version only. */
Db *files_open_to_read(const char *state_dir, GError **error);

/* Leaves any ".." alone, which may follow a symbolic link. */
char *files_absolute(const char *path);

/* Gives a finished file its real name, so that a power cut leaves all of it there or none. */
gboolean files_publish(const char *draft, const char *path, GError **error);
