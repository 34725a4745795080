/* Small files that people write by hand, read the same however their editor saved them. */
#pragma once

#include <glib.h>

/* UTF-8 with LF line ends and no BOM, from UTF-8 or UTF-16 with any line ends. Errors start
 * with the file's name. */
char *text_file_read(const char *path, GError **error);

/* The same for bytes already in memory; the path is only for errors. */
char *text_file_decode(const char *path, const char *bytes, size_t size, GError **error);
