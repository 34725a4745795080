/* The daemon's listening sockets: those that systemd passes in, and the rest from the settings. */
#pragma once

#include "daemon/settings.h"

/* Returns an array of open ports for the calls below. Connections wait in the kernel until the
 * server takes over. The settings must outlive the array. */
GArray *ports_open(const DaemonSettings *settings, GError **error);

gboolean ports_hand_over(GArray *ports, Server *server, GError **error);

/* Where it listens and how to join, on standard output. */
void ports_announce(const GArray *ports);
