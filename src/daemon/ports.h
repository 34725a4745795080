/* The daemon's listening sockets: those that systemd passes in, and the rest from the settings. */
#pragma once

#include "daemon/settings.h"

typedef struct Ports Ports;

/* Connections wait in the kernel until the server takes over. The settings must outlive it. */
Ports *ports_open(const DaemonSettings *settings, GError **error);
void ports_free(Ports *ports);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ports, ports_free)

gboolean ports_hand_over(Ports *ports, Server *server, GError **error);

/* Where it listens and how to join, on standard output. */
void ports_announce(const Ports *ports);
