/* The daemon that --kills starts, kills and starts again, on a state directory of its own. */
#pragma once

#include "tools/soak/soak.h"

typedef struct ScratchDaemon ScratchDaemon;

/* Returns once the daemon listens. Every start writes its new addresses into the settings. */
ScratchDaemon *scratch_daemon_start(SoakSettings *settings, GError **error);
/* SIGKILL, and a new start. */
gboolean scratch_daemon_restart(ScratchDaemon *daemon, GError **error);
/* Runs noughtsctl with these words, which end in NULL, and waits for it. */
gboolean scratch_daemon_control(ScratchDaemon *daemon, const char **words, GError **error);
/* Leaves the state directory and the log for a person to look at, and returns where they are. */
const char *scratch_daemon_keep_files(ScratchDaemon *daemon);
void scratch_daemon_free(ScratchDaemon *daemon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScratchDaemon, scratch_daemon_free)
