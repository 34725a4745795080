/* The line that tells of an event, the same for a client on a socket and a bot on a pipe. */
#pragma once

#include "core/peer.h"
#include "proto/line_writer.h"

/* Takes the place of line_begin(). EVENT_REPLACED and EVENT_KICKED have no line. */
void line_begin_event(LineWriter *line, const PeerEvent *event);
