/* A conversation (conv) with the tested program, which follows a Script. In `auto`, the client's
 * first move gives two scripts, one counting from 0 and one from 1, and both are followed until one
 * fails. */
#pragma once

#include "tools/check/checker.h"

#define CHECKER_NAME "checker"

typedef struct {
    const Checker *checker;
    LoggedSocket sock;
    Script script;
    Script other_reading; /* Unused if it has no dialect. Borrows the script's names. */
    int n_digits;         /* With two readings: a move's digits, and the script's first number. */
    int base;
    gboolean must_learn; /* Its move format is not known yet. */
    gboolean sent_last;
    gboolean received_last;
    gint64 sent_at_ms;
    gint64 slowest_ms; /* Its slowest move, which shows if a person is playing. */
    gint64 waited_ms;  /* For its latest message or close, if that was due. */
    gboolean was_prompted;
    const char *delay_note; /* Shown if the due message is slow to come, and then set to NULL. */
} Conversation;

/* Takes the descriptor. */
void conv_init(Conversation *conv, const Checker *checker, int fd);
void conv_clear(Conversation *conv);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conversation, conv_clear)

gboolean conv_is_our_turn(const Conversation *conv);

/* Whether we are the one to say `again` or `quit`. */
gboolean conv_we_move_first(const Conversation *conv);

typedef enum {
    RECEIVED_MESSAGE,
    RECEIVED_TAKEN_CELL, /* A move to a taken cell. */
    RECEIVED_UNEXPECTED,
    RECEIVED_NOT_TEXT, /* A name that is a pickle. */
    RECEIVED_NOTHING,
    RECEIVED_EOF,
    RECEIVED_OUT_OF_TURN,
} ReceivedKind;

typedef struct {
    ReceivedKind kind;
    ParsedMessage parsed;
    gboolean was_glued; /* It followed the other side's last message with no pause. */
} Received;

/* Waits for the due message. The prompt, or NULL, is shown unless the message comes at once. */
Received conv_receive(Conversation *conv, gint64 timeout_ms, const char *prompt);
void conv_accept(Conversation *conv, const Received *received);

/* Waits for a message in any words, which is then all of the socket's input. */
ReceivedKind conv_receive_any(Conversation *conv, const char *prompt);

/* The length of that message, less its terminator. */
size_t conv_message_length(const Conversation *conv);

/* Listens where nothing is due. Gives RECEIVED_NOTHING, RECEIVED_EOF or RECEIVED_OUT_OF_TURN. */
ReceivedKind conv_expect_silence(Conversation *conv, gint64 duration_ms);

/* Long enough for the other side to make a move that it should not. */
gint64 conv_silence_ms(const Conversation *conv);

/* Lists our legal moves; with two readings, only those that guess_safe_replies() allows. */
int conv_safe_moves(const Conversation *conv, Move moves[GAME_MAX_MOVES]);

/* After the dialect's pause since our last message. A host needs it only if it spoke last. */
void conv_say(Conversation *conv, int choice);
void conv_send(Conversation *conv, const char *message);

/* Whether the other side was silent for too long to have crashed on our last message. */
gboolean conv_was_kept_waiting(const Conversation *conv);

/* Whether the input is exactly this choice, were the conversation at that other point. */
gboolean conv_input_reads_as(const Conversation *conv, const Script *supposed, int choice);

/* Whether the bytes are exactly one move of the other side's. */
gboolean conv_is_a_move(const Conversation *conv, const char *bytes, size_t length);
