/* Finds a bot's answer among the lines that it prints. */
#pragma once

#include "bots/player/bot_process.h"
#include "bots/player/bot_protocol.h"

typedef struct {
    gboolean is_ready; /* The process has said so. */
    /* The rest is of this turn. */
    size_t skipped_bytes;
    char *comment;   /* From the latest line that was one, or NULL. */
    char *complaint; /* The latest, quoted, or NULL. */
} BotOutput;

/* Forgets the turn, and frees what it held. */
void bot_output_reset(BotOutput *output);

/* Takes lines from the process up to the next answer, and returns that or NULL. */
GString *bot_output_take_answer(BotOutput *output, const BotProtocol *protocol,
                                BotProcess *process);

/* What followed the move in its line, or else the turn's comment. NULL if there is neither. */
char *bot_output_comment(const BotOutput *output, const char *rest);
