/* Keeps standard error off the full screen, where traces and warnings would wreck the picture, and
 * prints it afterwards. It does nothing when standard error goes somewhere else. */
#pragma once

#include <glib.h>

typedef struct HeldErrors HeldErrors;

/* NULL if there is nothing to hold. */
HeldErrors *held_errors_begin(void);

/* Gathers what was written since the last call, and returns the newest lines. */
GStrv held_errors_tail(HeldErrors *held, guint n_lines);

/* Prints what was held, and frees it. */
void held_errors_end(HeldErrors *held);
