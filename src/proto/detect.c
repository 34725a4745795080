#include "proto/detect.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *start;
    DetectedProtocol protocol;
} first_bytes[] = {
    {"hello ", DETECTED_FULL},    {"help\n", DETECTED_FULL},   {"help\r\n", DETECTED_FULL},
    {"GET /", DETECTED_WEB},      {"HEAD /", DETECTED_WEB},    {"POST /", DETECTED_WEB},
    {"PUT /", DETECTED_WEB},      {"DELETE /", DETECTED_WEB},  {"PATCH /", DETECTED_WEB},
    {"OPTIONS /", DETECTED_WEB},  {"OPTIONS *", DETECTED_WEB}, {"GET http:", DETECTED_WEB},
    {"PRI * HTTP", DETECTED_WEB}, {"\x16\x03", DETECTED_WEB},
};

DetectedProtocol detect_protocol(const char *bytes, size_t length)
{
    DetectedProtocol protocol = DETECTED_LAB;
    for (size_t i = 0; i < G_N_ELEMENTS(first_bytes); i++) {
        size_t needed = strlen(first_bytes[i].start);
        size_t compared = MIN(length, needed);
        /* HTTP's methods are upper case, so a name such as "p" need not wait for them. */
        int difference = first_bytes[i].protocol == DETECTED_FULL
                             ? g_ascii_strncasecmp(bytes, first_bytes[i].start, compared)
                             : memcmp(bytes, first_bytes[i].start, compared);
        if (difference != 0)
            continue;
        if (length >= needed)
            return first_bytes[i].protocol;
        protocol = DETECTED_UNDECIDED;
    }
    return protocol;
}
