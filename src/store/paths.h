/* Paths, and changes to files that must outlast a power cut. */
#pragma once

#include <glib.h>

/* Leaves any ".." alone, which may follow a symbolic link. */
char *path_make_absolute(const char *path);

/* Of a file or a directory. Sets errno when it fails. */
gboolean path_sync(const char *path);

/* Gives a finished file its real name, so that a power cut leaves all of it there or none. */
gboolean file_rename_durably(const char *draft, const char *path, GError **error);
