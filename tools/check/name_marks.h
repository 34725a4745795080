/* Finds the players' names in their messages, so that a dialect serves players of any name. */
#pragma once

#include "tools/check/transcript.h"

/* The client's name within its first message, as in "username,ann". `reply` is the host's first
 * message, and `move` one of the client's moves; either may be empty. */
char *name_in_message(const char *message, const char *reply, const char *move);

/* The side's message with {name} and {host} in place of those names. */
char *name_marks_put(const char *message, LabSide side, const char *name, const char *host_name);
