/* The running daemon: a server, with its signals, its control socket and its notifications to
 * systemd. */
#pragma once

#include "daemon/settings.h"

/* Serves until a signal or a drain. A reload reads the config file again; `flags` still win. */
gboolean daemon_run(const DaemonSettings *settings, const CliArguments *flags, GError **error);
