/* Handles Ctrl-Z in the main loop. ncurses would handle it too, but it ignores the signal while it
 * draws, so the key would now and then do nothing. */
#pragma once

#include <glib.h>

typedef struct SuspendHandler SuspendHandler;

/* Before ncurses and any thread start. NULL where the signal is ignored, as without job control. */
SuspendHandler *suspend_handler_new(void);
void suspend_handler_free(SuspendHandler *suspend_handler);
