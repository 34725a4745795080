/* Reaching a host: asking where and under what name, and trying again. */
#pragma once

#include "tui/activities/activities.h"
#include "tui/activities/link.h"

typedef enum {
    JOIN_TO_PLAY,
    JOIN_TO_WATCH, /* Needs no name of the user's, and is not remembered. */
} JoinPurpose;

/* Asks for whatever the plan does not give. Returns whether the link is open and welcomed. */
gboolean join_host(HostLink *link, Plan *plan, JoinPurpose purpose);

/* The command that joins this address, for someone to copy. */
char *join_command(const Address *address);
