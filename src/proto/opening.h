/* What a connection's first bytes say about it. */
#pragma once

#include <stddef.h>

typedef enum {
    OPENING_UNDECIDED, /* They could still become one of the next two. */
    OPENING_FULL,
    OPENING_WEB, /* HTTP or TLS: someone has the wrong port. */
    OPENING_LAB,
} Opening;

Opening opening_of(const char *bytes, size_t length);
