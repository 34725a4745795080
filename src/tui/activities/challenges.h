/* Challenges to the user that have not been answered yet. */
#pragma once

#include "tui/activities/host_connection.h"

/* Queues a CLIENT_CHALLENGE, or declines it if the queue is full. */
void challenges_add(HostConnection *conn, const ClientEvent *event);

void challenges_decline_all(HostConnection *conn);

/* Asks the user about the oldest, as "NAME VERB, for GAME. Accept?". After ANSWER_YES either the
 * match has started, or the connection's `refusal` or `close_reason` is set. */
AnswerKind challenges_answer(HostConnection *conn, const char *verb);
