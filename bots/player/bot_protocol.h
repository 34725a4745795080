/* What an outside program is told, and how its answers are read: exec: and codingame:. No I/O.
 * See noughts-bot(1). */
#pragma once

#include "core/peer.h"

typedef struct {
    const char *prefix;
    gboolean is_folder;       /* What follows the prefix is a submission, not a command. */
    gboolean plays_one_match; /* For each process, and from the empty board. */
    gboolean needs_terminal;  /* As its standard output, which it does not flush. */
    gint64 first_turn_ms;     /* The default limits; 0 for none. */
    gint64 turn_ms;

    /* Optional. */
    gboolean (*check_game)(const GameRules *rules, GError **error);
    /* Appends what the bot is told of a match's start, a move, its turn or the end, if anything. A
     * turn's text, if it has one, is the only move to offer. The seed is the same all through a
     * match. */
    void (*write_event)(GString *out, const PeerEvent *event, guint64 seed);
    /* Takes a line that is not blank. Returns why it is no legal move, or NULL and then the rest
     * of the line, which is the comment. */
    const char *(*read_answer)(const char *line, const Match *match, Move *move, const char **rest);
} BotProtocol;

/* NULL if the strategy is no outside program. The command points into it. */
const BotProtocol *bot_protocol_find(const char *strategy, const char **command);
