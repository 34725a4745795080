/* An outside program that is no process: puppet.c takes the place of bots/player/child.c, of the
 * reactor's clock and of the system's, so that an input decides what a bot prints and when. */
#pragma once

#include "bots/player/child.h"

struct Reactor {
    Timers *timers;
    Child *child; /* The one that is running, or NULL. */
    gboolean cannot_start;
};

struct Child {
    ChildSettings settings;
    GString *input; /* What it has been told. */
    GString *output;
    gboolean is_deaf;
    gboolean has_closed_output;
    gboolean has_ended;
    guint status;
};
