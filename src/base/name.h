/* Players' names: 1-32 ASCII letters and digits, compared without case. */
#pragma once

#include "base/limits.h"

#include <glib.h>

#define NAME_SIZE (LIMIT_NAME_BYTES + 1)
#define HOUSE_NAME "player1"

gboolean name_is_well_formed(const char *name);
gboolean name_is_reserved(const char *name);

/* Whether a player may take this name; the error says why not. */
gboolean name_check(const char *name, GError **error);

/* For hash tables keyed by name. */
guint name_hash(gconstpointer name);
gboolean name_equal(gconstpointer a, gconstpointer b);
