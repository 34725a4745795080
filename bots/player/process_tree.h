/* What /proc says of a process and all its descendants. */
#pragma once

#include <glib.h>

/* Whether every thread sleeps, as those of a bot that waits for input do. */
gboolean process_tree_is_idle(GPid root);

/* The descendants' private and shared memory, without mapped files. */
guint64 process_tree_memory_bytes(GPid root);
