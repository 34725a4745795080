/* Finds how names were first spelled, on a thread of its own, since reading may wait for the disk.
 */
#pragma once

#include "store/reader.h"

typedef struct NameLookup NameLookup;

/* Called from the thread-default main context of name_lookup_new()'s caller. The spelling is NULL
 * if the name is not stored, or cannot be read. */
typedef void (*NameFoundFunc)(void *data, const char *name, const char *spelling);

/* Takes the reader, even on failure. */
NameLookup *name_lookup_new(Reader *reader, NameFoundFunc found, void *data, GError **error);

/* Drops the look-ups that have not been answered. */
void name_lookup_free(NameLookup *lookup);

/* Returns FALSE if too many look-ups are waiting. */
gboolean name_lookup_start(NameLookup *lookup, const char *name);
