/* Why a lab client does not send the message that is due. Silence proves nothing, since a person
 * may be slow to type or click, so the advice says "if", and gives each cause that fits. */
#pragma once

#include "proto/lab/advice.h"

typedef struct {
    const Script *script; /* The client's message is due. */
    size_t n_pending;     /* Bytes that have come, and are no whole message. */
    guint n_finished;     /* Matches that have ended, the one on the board included. */
    gboolean has_closed;  /* It has closed the connection since. */
    guint answered_kinds; /* A SILENCE_BIT() for each kind of wait that it has ended before. */
} Silence;

typedef enum {
    SILENCE_GREETING,      /* No name: it may wait for the host to speak first. */
    SILENCE_LINE_END,      /* Its name ended in a newline, and this message does not. */
    SILENCE_HALF_MESSAGE,  /* Only the start of a message came. */
    SILENCE_WRAPPED_NAME,  /* No first move after a name such as "username,ann". */
    SILENCE_GLUED_MOVE,    /* No first move after a name such as "ann5". */
    SILENCE_FIRST_MOVE,    /* No first move after any other name. */
    SILENCE_FIRST_REPLY,   /* Nothing after the host's first move. */
    SILENCE_GAME_OVER,     /* Nothing after its own move ended the match. */
    SILENCE_MISSED_END,    /* Nothing after a match that needs no "Game Over", or has had it. */
    SILENCE_ECHO,          /* Nothing after it asked for a rematch. */
    SILENCE_FIXED_MESSAGE, /* The dialect has one more message than the client sent. */
    SILENCE_MID_MATCH,     /* It has shown that it can play, so a person is probably thinking. */
} SilenceKind;
#define N_SILENCE_KINDS (SILENCE_MID_MATCH + 1)
#define SILENCE_BIT(kind) (1U << (kind))

SilenceKind silence_kind(const Silence *silence);
Advice silence_advice(const Silence *silence);

/* The advice for a client that has sent nothing at all, to a host with no greeting. */
Advice silence_greeting_advice(void);
