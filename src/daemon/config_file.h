/* The syntax of noughtsd.conf: INI with one section, as people really type it. GKeyFile refuses
 * `;` comments and other case, keeps quotes and inline comments in values, and counts no lines. */
#pragma once

#include <glib.h>

typedef struct {
    guint line;
    guint key; /* Its index in the list of keys. */
    char *value;
} ConfigEntry;

/* The ConfigEntry of each setting in the text, which is as text_file_decode() gives it. The keys
 * end with NULL. Reads no file: the path only starts each error, as "PATH:LINE: ". */
GArray *config_parse(const char *path, const char *text, const char *const *keys, GError **error);

/* The value, in quotes if config_parse() would need them to read it back. */
char *config_quote(const char *value);
