/* Ctrl-Z, taken from the main loop. ncurses would handle it too, but it ignores the signal while it
 * draws, so the key would now and then do nothing. */
#pragma once

#include <glib.h>

typedef struct Suspender Suspender;

/* Before ncurses and any thread start. NULL where the signal is ignored, as without job control. */
Suspender *suspender_new(void);
void suspender_free(Suspender *suspender);
