/* Lab codes: the secret that a student's lab client sends in place of a name.
 *
 * A code is 12 letters, in any case, out of 16 that are rare in names: 48 random bits. So a code
 * can be told from a name by its letters alone, even when it is mistyped, out of date, or meant for
 * another server, and can be hidden wherever a client's bytes are shown. */
#pragma once

#include "base/secret.h"

#define LAB_CODE_LETTERS 12

typedef struct {
    char text[LAB_CODE_LETTERS + 1];
} LabCode;

LabCode lab_code_new(void);
SecretHash lab_code_hash(const LabCode *code);

/* Finds a well-formed code that no other letter touches, as in "name:CODE" or "CODE5". Spaces and
 * punctuation may stand between its letters. Returns the offset of its end, or 0 if there is none.
 */
size_t lab_code_find(const char *bytes, size_t length, LabCode *code);

/* Whether the text holds a code, or one with up to two letters wrong or missing. */
gboolean lab_code_is_suspected(const char *text);

/* Replaces each of those with ***. */
void lab_code_hide(GString *bytes);
