/* What an outside program is told, and how its answers are read. No I/O. See noughts-bot(1). */
#pragma once

#include "core/peer.h"

typedef struct {
    guint64 seed;         /* The same all through a match. */
    guint64 memory_bytes; /* The sandbox's limit, or 0 outside one. */
    int n_moves_known;    /* Up to the process's own latest in this match. */
} ProtocolContext;

typedef enum {
    BOT_LINE_ANSWER,
    BOT_LINE_READY,
    BOT_LINE_COMMENT,   /* On the coming move, after a first word. */
    BOT_LINE_COMPLAINT, /* It may explain a forfeit, but is none. */
    BOT_LINE_OTHER,
} BotLineKind;

typedef struct {
    const char *prefix;
    gboolean is_folder;       /* What follows the prefix is a submission, not a command. */
    gboolean plays_one_match; /* For each process, and from the empty board. */
    gboolean needs_terminal;  /* As its standard output, which it does not flush. */
    gint64 first_turn_ms;     /* The default limits; 0 for none. */
    gint64 turn_ms;
    gboolean cr_ends_line;
    const char *end_command; /* Optional: ends the process, as is then done after each match. */

    /* Optional. */
    gboolean (*check_game)(const GameRules *rules, GError **error);
    /* Optional. Without it, every line is an answer but those that start with #. */
    BotLineKind (*classify_line)(const char *line, gboolean is_ready);
    /* Appends what the bot is told of a match's start, a move, its turn or the end, if anything. A
     * turn's text, if it has one, is the only move to offer. */
    void (*write_event)(GString *out, const PeerEvent *event, const ProtocolContext *context);
    /* Takes a line that is not blank. Returns why it is no legal move, or NULL and then the rest
     * of the line, which is the comment. */
    const char *(*read_answer)(const char *line, const Match *match, Move *move, const char **rest);
} BotProtocol;

extern const BotProtocol exec_protocol, folder_protocol, codingame_protocol, gomocup_protocol;

/* NULL if the strategy is no outside program. The command points into it. */
const BotProtocol *bot_protocol_find(const char *strategy, const char **command);
