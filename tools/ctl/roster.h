/* The names that a command is given: as arguments, or as a class list on standard input. */
#pragma once

#include <glib.h>

/* At least one name, each well formed and none twice. The error lists the faulty lines. */
GStrv roster_gather(char **arguments, GError **error);
