/* The page's files and the API's schema, which embed.sh compiles in. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name; /* Without its folder. A NULL name ends the table. */
    const unsigned char *bytes;
    size_t length;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];
