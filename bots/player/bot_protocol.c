#include "bots/player/bot_protocol.h"

#include <string.h>

static const BotProtocol *const protocols[] = {&exec_protocol, &folder_protocol,
                                               &codingame_protocol, &gomocup_protocol};

const BotProtocol *bot_protocol_find(const char *strategy, const char **command)
{
    for (size_t i = 0; i < G_N_ELEMENTS(protocols); i++) {
        size_t length = strlen(protocols[i]->prefix);
        if (g_ascii_strncasecmp(strategy, protocols[i]->prefix, length) == 0) {
            *command = strategy + length;
            return protocols[i];
        }
    }
    return NULL;
}
