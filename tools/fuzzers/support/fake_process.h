/* An outside program that is no process: fake_process.c takes the place of
 * bots/player/bot_process.c, of the reactor's clock and of the system's, so that an input decides
 * what a bot prints and when. */
#pragma once

#include "bots/player/bot_process.h"

struct Reactor {
    Timers *timers;
    BotProcess *process; /* The one that is running, or NULL. */
    gboolean cannot_start;
};

struct BotProcess {
    BotProcessSettings settings;
    GString *input; /* What it has been told. */
    GString *output;
    gboolean is_input_full;
    gboolean has_closed_output;
    gboolean has_ended;
    guint status;
};
