/* The bots of a run, from --bot, --bots and --set. */
#pragma once

#include "bots/arena/options.h"

/* Fills the schedule's bots: those of --bot first. A failure is a usage error. */
gboolean entrants_read(ArenaOptions *options, GError **error);
