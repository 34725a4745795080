/* The full-screen backend. */
#pragma once

#include "tui/ui.h"

/* NULL if the terminal is unknown, or cannot move its cursor. */
Ui *screen_open(gboolean is_tracing);
