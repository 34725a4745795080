/* A conversation with the tested program, by a script. In `auto`, the client's first move gives
 * two scripts, one counting from 0 and one from 1, and both are followed until one fails. */
#pragma once

#include "tools/check/visit.h"

#define TALK_NAME "checker"

typedef struct {
    const Visit *visit;
    Wire wire;
    Script script;
    Script rival; /* The other reading, while it has a dialect. It borrows the script's names. */
    int n_digits; /* While there is a rival: the form's digits, and what the script counts from. */
    int base;
    gboolean must_learn; /* The form of its moves. */
    gboolean spoke_last;
    gboolean heard_last;
    gint64 sent_at_ms;
    gint64 slowest_ms; /* Of the other side's moves: a person needs longer for everything. */
    gboolean was_prompted;
} Talk;

/* Takes the descriptor. */
void talk_init(Talk *talk, const Visit *visit, int fd);
void talk_clear(Talk *talk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Talk, talk_clear)

gboolean talk_is_ours(const Talk *talk);

/* Whether we are the one to say `again` or `quit`. */
gboolean talk_we_decide(const Talk *talk);

typedef enum {
    HEARING_MESSAGE,
    HEARING_TAKEN, /* A move to a taken cell. */
    HEARING_WRONG,
    HEARING_SILENCE,
    HEARING_CLOSED,
    HEARING_OUT_OF_TURN,
} HearingKind;

typedef struct {
    HearingKind kind;
    Heard heard;
    gboolean was_glued; /* It followed the other side's last message with no pause. */
} Hearing;

/* Waits for the due message. The prompt, or NULL, is shown unless the message comes at once. */
Hearing talk_hear(Talk *talk, gint64 patience_ms, const char *prompt);
void talk_accept(Talk *talk, const Hearing *hearing);

/* Waits for a message in any words, which is then all of the wire's input. */
HearingKind talk_hear_any(Talk *talk, const char *prompt);

/* The length of that message, less its terminator. */
size_t talk_message_length(const Talk *talk);

/* Listens where nothing is due. Gives HEARING_SILENCE, HEARING_CLOSED or HEARING_OUT_OF_TURN. */
HearingKind talk_watch(Talk *talk, gint64 duration_ms);

/* Long enough for the other side to make a move that it should not. */
gint64 talk_watch_ms(const Talk *talk);

/* The moves that we may make: those that keep every reading in step. */
int talk_safe_moves(const Talk *talk, Move moves[GAME_MAX_MOVES]);

/* After the dialect's pause, if we also spoke last. */
void talk_say(Talk *talk, int choice);
void talk_send(Talk *talk, const char *message);

/* Whether the bytes are exactly one move of the other side's. */
gboolean talk_is_a_move(const Talk *talk, const char *bytes, size_t length);
