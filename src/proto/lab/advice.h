/* Advice for a student whose program sent a message that was not the one expected. */
#pragma once

#include "proto/lab/script.h"

#define ADVICE_DIALECT_FILE                                                                        \
    "describe its messages in a dialect file, which noughts-check client --save-dialect writes"

#define ADVICE_TAKEN_CELL                                                                          \
    "mark both players' moves on the board, clear it for each match, and check that both sides "   \
    "count cells from the same number"

#define ADVICE_LINE_END                                                                            \
    "end every message with a line end, or none: a name that ends in one, as a Text widget's "     \
    "does, promises them all"

/* One sentence of printable ASCII, without a full stop. */
char *advice_for_message(const Script *script, const char *bytes, size_t length);
