#include "proto/opening.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *start;
    Opening opening;
} known[] = {
    {"hello ", OPENING_FULL},    {"help\n", OPENING_FULL},   {"help\r\n", OPENING_FULL},
    {"GET /", OPENING_WEB},      {"HEAD /", OPENING_WEB},    {"POST /", OPENING_WEB},
    {"PUT /", OPENING_WEB},      {"DELETE /", OPENING_WEB},  {"PATCH /", OPENING_WEB},
    {"OPTIONS /", OPENING_WEB},  {"OPTIONS *", OPENING_WEB}, {"GET http:", OPENING_WEB},
    {"PRI * HTTP", OPENING_WEB}, {"\x16\x03", OPENING_WEB},
};

Opening opening_of(const char *bytes, size_t length)
{
    Opening opening = OPENING_LAB;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        size_t needed = strlen(known[i].start);
        size_t compared = MIN(length, needed);
        /* HTTP's methods are upper case, so a name such as "p" need not wait for them. */
        int difference = known[i].opening == OPENING_FULL
                             ? g_ascii_strncasecmp(bytes, known[i].start, compared)
                             : memcmp(bytes, known[i].start, compared);
        if (difference != 0)
            continue;
        if (length >= needed)
            return known[i].opening;
        opening = OPENING_UNDECIDED;
    }
    return opening;
}
