/* How a client writes its moves, learnt from one example: one or two digits within fixed text. */
#pragma once

#include "base/limits.h"

#include <glib.h>

/* A name shorter than this, such as b3, is more likely a move that happens to match it. */
#define DISTINCTIVE_NAME_BYTES 3

/* The digits of a move, read as one number: 5 for "b5", 21 for "2,1". */
typedef int MoveDigits;

typedef struct {
    char text[LIMIT_FORM_BYTES]; /* The example; not terminated. */
    size_t length;
    int n_digits; /* 0 until it is learnt. */
    size_t places[2];
    char zero; /* '0', or '\0' where the digits are raw bytes. */
} MoveFormat;

/* FALSE if the bytes hold no digit, or more than two. Digits that name a player, as in "4-ann7"
 * and "Player 2: 4", are fixed text. */
gboolean move_format_learn(MoveFormat *format, const char *bytes, size_t length, const char *name);

typedef enum {
    FORMAT_MISMATCH,
    FORMAT_PARTIAL,  /* All the bytes fit, and there are too few: perhaps none. */
    FORMAT_COMPLETE, /* They start with a move, of the format's length. */
} FormatMatch;

FormatMatch move_format_match(const MoveFormat *format, const char *bytes, size_t length);
MoveDigits move_format_digits(const MoveFormat *format, const char *move);

/* The offset of the moves at the end of these bytes, as in "Play Again5"; `length` if there are
 * none. */
size_t move_format_find_last_moves(const MoveFormat *format, const char *bytes, size_t length,
                                   const char *name);

/* The format that the other player answers in: a lone mark x becomes o. */
MoveFormat move_format_for_reply(const MoveFormat *format);

/* Puts the digits into the format's text. */
void move_format_spell(MoveFormat *format, MoveDigits digits);

/* The built-in dialects of this format, as "comma0 or comma1"; NULL if there are none. */
char *move_format_dialect_names(const MoveFormat *format);
