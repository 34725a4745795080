/* Files that people write or export, read the same however their program saved them. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* The domain of the error for bytes that are not text in the expected encoding. */
#define TEXT_ENCODING_ERROR text_encoding_error_quark()
GQuark text_encoding_error_quark(void);

/* UTF-8 with LF line ends and no BOM, from UTF-8 or UTF-16 with any line ends. Errors start
 * with the file's name. */
char *text_file_read(const char *path, GError **error);

/* The same for bytes already in memory; the path is only for errors. */
char *text_file_decode(const char *path, const char *bytes, size_t size, GError **error);

/* For a file that may be larger than LIMIT_USER_FILE_BYTES, or whose encoding the user stated. */
typedef struct {
    size_t max_bytes;
    const char *encoding; /* As iconv names it; or NULL. */
} TextFileKind;

char *text_file_read_as(const char *path, const TextFileKind *kind, GError **error);
char *text_file_read_stream(const char *path, FILE *stream, const TextFileKind *kind,
                            GError **error);
