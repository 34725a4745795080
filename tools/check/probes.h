/* Tests how a host copes with two messages in one write, and with a disconnect. The lab asks for
 * neither, and most hosts do not survive them, so they come last and only ever warn. */
#pragma once

#include "tools/check/conversation.h"

/* Runs the probes on further connections, if the host accepts any. */
void probes_run(const Checker *checker);

/* Sends `again` and a move in one write. It is our turn to answer. */
void probe_glued(Conversation *conv);

/* Hangs up while the other side waits for our move, and looks for its close. */
void probe_hang_up(Conversation *conv);

/* How long to wait for something that may well never come. */
gint64 probe_timeout_ms(const Conversation *conv);
