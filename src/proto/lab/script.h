/* A lab conversation in a known dialect, as either side follows it: whose message is due, how to
 * spell it, and how to find it in input that TCP has glued or split. No I/O and no clock.
 *
 *     while (script.stage != STAGE_DONE)
 *         if (script_sender(&script) == my_side)
 *             send(script_say(&script, choice));  // dialect_gap_ms() after a message of our own
 *         else if ((parsed = script_read(&script, &input)).status == PARSE_MESSAGE)
 *             script_accept(&script, &input, &parsed), and drop parsed.length bytes;
 */
#pragma once

#include "base/limits.h"
#include "games/board.h"
#include "proto/lab/dialect.h"

typedef enum {
    SIDE_CLIENT,
    SIDE_HOST,
} LabSide;

typedef enum {
    STAGE_GREETING,
    STAGE_NAME,
    STAGE_REPLY,
    STAGE_MOVE, /* The choice is a Move. */
    STAGE_AFTER_MOVE,
    STAGE_AFTER_LAST_MOVE,
    STAGE_ANSWER, /* The choice is CHOICE_AGAIN or CHOICE_QUIT. */
    STAGE_AGAIN_REPLY,
    STAGE_DONE,
} ScriptStage;

enum {
    CHOICE_NONE = -1, /* At the stages that leave no choice. */
    CHOICE_AGAIN = DIALECT_CELLS,
    CHOICE_QUIT, /* May also be said, and received, in place of a move. */
};

/* Read the fields freely; change them only through the calls below. */
typedef struct {
    Dialect *dialect;
    ScriptStage stage;
    guint index;    /* Which of the stage's messages is due. */
    Board board;    /* Cleared by CHOICE_AGAIN. */
    char *names[2]; /* By side, as sent, so not safe to show; NULL until known. */
} Script;

/* The other side's name is learnt from its messages, and a host's own gives way to it: see
 * lab_host_name(). Takes a reference to the dialect. */
void script_init(Script *script, Dialect *dialect, LabSide own_side, const char *own_name);
void script_clear(Script *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

LabSide script_sender(const Script *script);
Seat script_seat(const Script *script, LabSide side);

/* The dialect's spellings for the stage: for a move, the mover's cells; for an answer, `again`. */
const char *const *script_phrases(const Script *script);

/* Fills in {name} and {host}. */
char *script_fill(const Script *script, const char *text);

/* The due message, with its terminator. A move need not be legal. */
char *script_spell(const Script *script, int choice);

/* Moves on to the next message. A move must be legal: see board_refusal(). */
void script_advance(Script *script, int choice);

/* Calls script_spell() and then script_advance(). */
char *script_say(Script *script, int choice);

typedef enum {
    INPUT_OPEN,  /* More may be on its way. */
    INPUT_QUIET, /* Nothing has arrived for LIMIT_LAB_QUIET_MS. */
    INPUT_ENDED,
} InputState;

typedef struct {
    const char *bytes; /* Not terminated. */
    size_t length;
    InputState input_state;
    size_t first_read; /* How many of the bytes arrived first, in one piece; 0 if unknown. */
} LabInput;

typedef enum {
    PARSE_INCOMPLETE, /* Wait for more. Once input has ended, only if it is empty. */
    PARSE_AMBIGUOUS,  /* Read again when more arrives, or with INPUT_QUIET. */
    PARSE_BLANK,      /* White space between messages: drop it and read again. */
    PARSE_MESSAGE,
    PARSE_UNEXPECTED, /* No message that is due. */
} ParseStatus;

typedef struct {
    ParseStatus status;
    size_t length; /* Of the blank, the message or the wrong bytes, with any terminator. */
    int choice;    /* A move may still be to a taken cell: see board_refusal(). */
    gboolean has_name;
    size_t name_start;
    size_t name_length;
} ParsedMessage;

/* Looks for the due message at the front of the input, in any case. Changes nothing. */
ParsedMessage script_read(const Script *script, const LabInput *input);

/* Moves on past a parsed message, and keeps any name in it. */
void script_accept(Script *script, const LabInput *input, const ParsedMessage *parsed);

/* What is due, in printable ASCII that completes "expected ...". */
char *script_expectation(const Script *script);
