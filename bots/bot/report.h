/* What noughts-bot prints at its end, for a person or as JSON. */
#pragma once

#include "bots/bot/run.h"

/* Of BotRun. It leaves out those that the host never let in. */
void bot_reports_print(const BotSettings *settings, const GPtrArray *runs);
