/* Playing match after match over a link, as the joiner or as the host. */
#pragma once

#include "tui/activities/link.h"

typedef enum {
    REMATCH_ASK,   /* The user is asked "Play again?". */
    REMATCH_AGREE, /* The opponent decides, as the lab's joining player does. */
} Rematch;

/* From the start of the first match, until either side has had enough or the link is lost. */
void series_play(HostLink *link, Rematch rematch);
