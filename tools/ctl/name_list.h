/* The names that a command is given: as arguments, or one a line on standard input. */
#pragma once

#include <glib.h>

/* At least one name, each well formed and none twice. The error lists the faulty lines. */
GStrv name_list_gather(char **arguments, GError **error);
