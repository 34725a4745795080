/* Those who have asked to play the user, and have had no answer. */
#pragma once

#include "tui/activities/link.h"

/* Takes a CLIENT_CHALLENGE. One too many is declined. */
void challenges_add(HostLink *link, const ClientEvent *event);

void challenges_decline_all(HostLink *link);

/* Asks the user about the oldest, as "NAME VERB, for GAME. Accept?". After ANSWER_YES either the
 * match has started, or the link has a refusal or an ending. */
AnswerKind challenges_answer(HostLink *link, const char *verb);
