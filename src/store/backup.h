/* Copying one moment of a store, whether or not a daemon is writing to it. */
#pragma once

#include <glib.h>

/* Writes a database that only its owner may read, whole or not at all, in the format version that
 * the store has. Refuses to replace a file that has anything in it. */
gboolean backup_store(const char *state_dir, const char *path, GError **error);
