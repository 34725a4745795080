/* What a host does with glued messages and a disconnect. The lab asks for neither, and most hosts
 * do not survive them, so they come last and only ever warn. */
#pragma once

#include "tools/check/talk.h"

/* On further connections, if the host takes any. */
void probes_run(const Visit *visit);

/* Sends `again` and a move in one write. It is our turn to answer. */
void probe_glued(Talk *talk);

/* Hangs up while the other side waits for our move, and looks for its close. */
void probe_hang_up(Talk *talk);

/* How long to wait for something that may well never come. */
gint64 probe_patience_ms(const Talk *talk);
