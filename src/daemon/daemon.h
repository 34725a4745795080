/* The running daemon: a server, with its signals, its control socket and its word to systemd. */
#pragma once

#include "daemon/settings.h"

/* Serves until a signal or a drain ends it. A reload stores the flags over the config file again.
 */
gboolean daemon_run(const Settings *settings, const CliArguments *flags, GError **error);
