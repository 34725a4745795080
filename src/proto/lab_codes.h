/* Whose lab code is whose, and how fast codes may be tried. */
#pragma once

#include "base/lab_code.h"

typedef struct LabCodes LabCodes;

LabCodes *lab_codes_new(void);
void lab_codes_free(LabCodes *codes);

/* With NULL, the name has no code. */
void lab_codes_set(LabCodes *codes, const char *name, const SecretHash *hash);

/* Whether what a client gave as its name is meant as a code. It never is where nobody has one, or
 * where `codes` is NULL. */
gboolean lab_codes_is_attempt(const LabCodes *codes, const char *text);

/* The name whose code is in the text, or NULL. */
const char *lab_codes_owner(const LabCodes *codes, const char *text);

/* Counts an attempt, and says how long its client must wait for the answer.
 *
 * A wrong code always waits. After many of those, so does a right one, or a guesser would take the
 * wait for a no. Nobody is locked out, since a whole class may share the guesser's address. */
gint64 lab_codes_count_attempt(LabCodes *codes, gboolean is_right, gint64 now_ms);
