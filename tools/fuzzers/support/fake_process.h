/* An outside program that is no process: fake_process.c takes the place of
 * bots/player/bot_process.c, of the reactor's clock and of the system's, so that an input decides
 * what a bot prints and when. */
#pragma once

#include "bots/player/bot_process.h"

struct Reactor {
    Timers *timers;
    BotProcess *process; /* The one that is running, or NULL. */
    GString *input;      /* What it has been told. */
    gboolean is_input_full;
    gboolean cannot_start;
};
