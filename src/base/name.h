/* Players' names: 1-32 ASCII letters and digits, compared without case. */
#pragma once

#include "base/limits.h"

#include <glib.h>

#define NAME_SIZE (LIMIT_NAME_BYTES + 1)
#define HOUSE_NAME "player1"
#define GUEST_NAME "guest"

gboolean name_is_well_formed(const char *name);
gboolean name_is_reserved(const char *name);

/* Whether a player may take this name; the error says why not. */
gboolean name_check(const char *name, GError **error);

/* Makes a well-formed name of any text, or an empty one of text with nothing but what parts words.
 * Letters are transliterated, or else spelled as code points, and what parts words is left out. If
 * anything else is lost, a hash of the text ends the name, so that different texts stay apart. The
 * locale plays no part. */
void name_from_text(const char *text, char name[NAME_SIZE]);

/* For hash tables keyed by name. */
guint name_hash(gconstpointer name);
gboolean name_equal(gconstpointer a, gconstpointer b);
