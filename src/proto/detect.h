/* Tells from a connection's first bytes which protocol its client speaks. */
#pragma once

#include <stddef.h>

typedef enum {
    DETECTED_UNDECIDED, /* They could still become one of the next two. */
    DETECTED_FULL,
    DETECTED_WEB, /* HTTP or TLS: someone has the wrong port. */
    DETECTED_LAB,
} DetectedProtocol;

DetectedProtocol detect_protocol(const char *bytes, size_t length);
