/* The form of a move, learnt from one example: one digit or two, in fixed text. */
#pragma once

#include "base/limits.h"

#include <glib.h>

/* A name shorter than this, such as b3, is more likely a move that happens to match it. */
#define FORM_TELLING_NAME_BYTES 3

/* The digits of a move, read as one number: 5 for "b5", 21 for "2,1". */
typedef int Digits;

typedef struct {
    char text[LIMIT_FORM_BYTES]; /* The example; not terminated. */
    size_t length;
    int n_digits; /* 0 until it is learnt. */
    size_t places[2];
    char zero; /* '0', or '\0' where the digits are raw bytes. */
} Form;

/* FALSE if the bytes hold no digit, or more than two. Digits that name a player, as in "4-ann7"
 * and "Player 2: 4", are fixed text. */
gboolean form_learn(Form *form, const char *bytes, size_t length, const char *name);

typedef enum {
    FIT_NONE,
    FIT_PARTLY, /* All the bytes fit, and there are too few: perhaps none. */
    FIT_WHOLE,  /* They start with a move, of the form's length. */
} Fit;

Fit form_fit(const Form *form, const char *bytes, size_t length);
Digits form_digits(const Form *form, const char *move);

/* Where the moves start that close these bytes, as in "Play Again5"; `length` if there are none. */
size_t form_find_last_moves(const Form *form, const char *bytes, size_t length, const char *name);

/* The form that the other player answers in: a lone mark x becomes o. */
Form form_for_reply(const Form *form);

/* Puts the digits into the form's text. */
void form_spell(Form *form, Digits digits);

/* The built-in dialects of this form, as "comma0 or comma1"; NULL if there are none. */
char *form_dialect_names(const Form *form);
