/* Reaching a host: asking where and under what name, and trying again. */
#pragma once

#include "tui/activities/activities.h"
#include "tui/activities/host_connection.h"

typedef enum {
    JOIN_TO_PLAY,
    JOIN_TO_WATCH, /* Needs no name of the user's, and is not remembered. */
} JoinPurpose;

/* Asks for whatever `args` lacks, and connects. Returns whether the host welcomed us. */
gboolean join_host(HostConnection *conn, ActivityArgs *args, JoinPurpose purpose);

/* The command that joins this address, for someone to copy. */
char *join_command(const Address *address);
