/* A lab conversation in a stated dialect, as either side follows it: whose message is due, how to
 * spell it, and how to find it in input that TCP has glued or split. No I/O and no clock.
 *
 *     while (script.stage != STAGE_DONE)
 *         if (script_speaker(&script) == my_side)
 *             send(script_say(&script, choice));  // dialect_gap_ms() after a message of our own
 *         else if ((heard = script_read(&script, &input)).status == HEARD_MESSAGE)
 *             script_accept(&script, &input, &heard), and drop heard.length bytes;
 */
#pragma once

#include "base/limits.h"
#include "games/board.h"
#include "proto/lab/dialect.h"

typedef enum {
    SIDE_CLIENT,
    SIDE_HOST,
} Side;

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
} Stage;

enum {
    CHOICE_NONE = -1, /* At the stages that leave no choice. */
    CHOICE_AGAIN = DIALECT_CELLS,
    CHOICE_QUIT, /* May also be said, and heard, in place of a move. */
};

/* Read the fields freely; change them only through the calls below. */
typedef struct {
    Dialect *dialect;
    Stage stage;
    guint index;    /* Which of the stage's messages is due. */
    Board board;    /* Cleared by CHOICE_AGAIN. */
    char *names[2]; /* By side, as sent, so not safe to show; NULL until known. */
} Script;

/* The other side's name is learnt from its messages. Takes a reference to the dialect. */
void script_init(Script *script, Dialect *dialect, Side own_side, const char *own_name);
void script_clear(Script *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

Side script_speaker(const Script *script);
Seat script_seat(const Script *script, Side side);

/* Fills in {name} and {host}. */
char *script_fill(const Script *script, const char *text);

/* The due message, with its terminator. A move need not be legal. */
char *script_spell(const Script *script, int choice);

/* Passes the due message. A move must be legal: see board_refusal(). */
void script_advance(Script *script, int choice);

/* Spells the message and passes it. */
char *script_say(Script *script, int choice);

typedef enum {
    FLOW_OPEN,  /* More may be on its way. */
    FLOW_QUIET, /* Nothing has arrived for LIMIT_LAB_QUIET_MS. */
    FLOW_ENDED,
} Flow;

typedef struct {
    const char *bytes; /* Not terminated. */
    size_t length;
    Flow flow;
    size_t first_read; /* How many of the bytes arrived first, in one piece; 0 if unknown. */
} LabInput;

typedef enum {
    HEARD_NOTHING, /* Or only the start of a message: wait for more. Never once input has ended,
                      unless it is empty. */
    HEARD_UNSURE,  /* Read again when more arrives, or with FLOW_QUIET. */
    HEARD_BLANK,   /* White space between messages: drop it and read again. */
    HEARD_MESSAGE,
    HEARD_WRONG, /* No message that is due. */
} HeardStatus;

typedef struct {
    HeardStatus status;
    size_t length; /* Of the blank, the message or the wrong bytes, with any terminator. */
    int choice;    /* A move may still be to a taken cell: see board_refusal(). */
    gboolean has_name;
    size_t name_start;
    size_t name_length;
} Heard;

/* Looks for the due message at the front of the input, in any case. Changes nothing. */
Heard script_read(const Script *script, const LabInput *input);

/* Passes a message that was heard, and keeps the name in it. */
void script_accept(Script *script, const LabInput *input, const Heard *heard);

/* What is due, in printable ASCII that completes "expected ...". */
char *script_expectation(const Script *script);
