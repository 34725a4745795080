/* Playing match after match over a connection, as the joiner or as the host. */
#pragma once

#include "tui/activities/host_connection.h"

typedef enum {
    REMATCH_ASK,   /* The user is asked "Play again?". */
    REMATCH_AGREE, /* The opponent decides, as the lab's joining player does. */
} RematchPolicy;

/* Asks for our move and makes it, or waits for the next event. */
AnswerKind play_turn(HostConnection *conn);

/* From the start of the first match, until either side has had enough or the connection is lost. */
void play_series(HostConnection *conn, RematchPolicy rematch);
