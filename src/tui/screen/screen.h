/* The full-screen front end. */
#pragma once

#include "tui/front.h"

/* NULL if the terminal is unknown, or cannot move its cursor. */
Front *screen_open(gboolean is_tracing);
