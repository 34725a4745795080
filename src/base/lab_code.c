#include "base/lab_code.h"

#include <string.h>

/* No vowels, and none of l, n, r, s and t. */
#define ALPHABET "bcdfghjkmpqvwxyz"
#define MOST_TYPOS 2
/* A code has this many different letters, which "xxxxxxxxxxxx" has not. */
#define LEAST_VARIETY 7

/* The letter's bit in a set of the alphabet's letters; 0 for any other byte. */
static guint bit_of(char byte)
{
    const char *found = byte ? strchr(ALPHABET, g_ascii_tolower(byte)) : NULL;
    return found ? 1U << (found - ALPHABET) : 0;
}

LabCode lab_code_new(void)
{
    LabCode code = {0};
    for (guint used = 0; __builtin_popcount(used) < LEAST_VARIETY;) {
        guint64 bits = secret_seed();
        used = 0;
        for (int i = 0; i < LAB_CODE_LETTERS; i++, bits >>= 4) {
            code.text[i] = ALPHABET[bits & 0xf];
            used |= bit_of(code.text[i]);
        }
    }
    return code;
}

SecretHash lab_code_hash(const LabCode *code)
{
    return secret_hash(code->text);
}

/* Returns the offset after the code's last letter, or 0. */
static size_t read_code(const char *bytes, size_t length, LabCode *code)
{
    size_t at = 0;
    for (int n_letters = 0; n_letters < LAB_CODE_LETTERS; at++) {
        if (at == length || (g_ascii_isalnum(bytes[at]) && !bit_of(bytes[at])))
            return 0;
        if (bit_of(bytes[at]))
            code->text[n_letters++] = g_ascii_tolower(bytes[at]);
    }
    code->text[LAB_CODE_LETTERS] = '\0';
    return at < length && g_ascii_isalpha(bytes[at]) ? 0 : at;
}

size_t lab_code_find(const char *bytes, size_t length, LabCode *code)
{
    for (size_t at = 0; at < length; at++) {
        if (!bit_of(bytes[at]) || (at > 0 && g_ascii_isalpha(bytes[at - 1])))
            continue;
        size_t code_length = read_code(bytes + at, length - at, code);
        if (code_length)
            return at + code_length;
    }
    return 0;
}

/* Looks at as many letters and digits as a code has, from a letter of the alphabet on. Returns the
 * offset after the last that is of the alphabet if they are nearly a code, or else 0. */
static size_t suspect_length(const char *bytes, size_t length)
{
    guint used = 0;
    int n_fitting = 0;
    int n_others = 0;
    size_t end = 0;
    if (!bit_of(*bytes))
        return 0;
    for (size_t at = 0;
         at < length && n_fitting + n_others < LAB_CODE_LETTERS && n_others <= MOST_TYPOS; at++) {
        guint bit = bit_of(bytes[at]);
        used |= bit;
        n_fitting += bit != 0;
        n_others += !bit && g_ascii_isalnum(bytes[at]);
        end = bit ? at + 1 : end;
    }
    gboolean is_varied = __builtin_popcount(used) >= LEAST_VARIETY - MOST_TYPOS;
    return n_fitting >= LAB_CODE_LETTERS - MOST_TYPOS && is_varied ? end : 0;
}

gboolean lab_code_is_suspected(const char *text)
{
    for (size_t length = strlen(text); length > 0; length--) {
        if (suspect_length(text++, length))
            return TRUE;
    }
    return FALSE;
}

void lab_code_hide(GString *bytes)
{
    const char *text = bytes->str;
    for (size_t start = 0; start < bytes->len; start++) {
        size_t end = start + suspect_length(text + start, bytes->len - start);
        /* What stands before a code may look like its start, as the "me" of "name:CODE" does. */
        for (size_t at = start + 1; at < end; at++) {
            if (!g_ascii_isalnum(text[at - 1]) && at <= start + MOST_TYPOS + 1 &&
                read_code(text + at, bytes->len - at, &(LabCode){0}))
                start = at;
            end = MAX(end, at + suspect_length(text + at, bytes->len - at));
        }
        if (end > start) {
            g_string_erase(bytes, (gssize)start, (gssize)(end - start));
            text = g_string_insert(bytes, (gssize)start, "***")->str;
        }
    }
}
