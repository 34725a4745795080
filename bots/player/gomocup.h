/* The parts of the BotProtocol for gomocup: engines. */
#pragma once

#include "bots/player/bot_protocol.h"

gboolean gomocup_check_game(const GameRules *rules, GError **error);
void gomocup_write_event(GString *out, const PeerEvent *event, const BotContext *context);
BotLineKind gomocup_classify_line(const char *line, gboolean is_ready);
const char *gomocup_read_answer(const char *line, const Match *match, Move *move,
                                const char **rest);
