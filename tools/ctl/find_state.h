/* Which daemon is meant when the command line names no state directory. */
#pragma once

#include <glib.h>

/* The user's own if a daemon runs there. Else the system's, where that exists and the user is root
 * or has no state of their own. Else the user's own. */
const char *find_state(const char *own_dir, const char *system_dir, gboolean is_root);
