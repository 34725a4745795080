#include "proto/lab_codes.h"

#include "base/name.h"

#include <string.h>

typedef struct {
    char name[NAME_SIZE];
    SecretHash hash;
} CodeOwner;

struct LabCodes {
    GHashTable *by_name; /* Owns each CodeOwner. */
    GHashTable *by_hash;
    gint64 forgotten_at_ms; /* When the last of the wrong codes will have been forgotten. */
};

LabCodes *lab_codes_new(void)
{
    LabCodes *codes = g_new0(LabCodes, 1);
    codes->by_name = g_hash_table_new_full(name_hash, name_equal, NULL, g_free);
    codes->by_hash = g_hash_table_new(g_str_hash, g_str_equal);
    return codes;
}

void lab_codes_free(LabCodes *codes)
{
    g_hash_table_unref(codes->by_hash);
    g_hash_table_unref(codes->by_name);
    g_free(codes);
}

void lab_codes_set(LabCodes *codes, const char *name, const SecretHash *hash)
{
    CodeOwner *owner = g_hash_table_lookup(codes->by_name, name);
    if (owner) {
        g_hash_table_remove(codes->by_hash, owner->hash.text);
        g_hash_table_remove(codes->by_name, name);
    }
    if (!hash)
        return;
    owner = g_new(CodeOwner, 1);
    g_strlcpy(owner->name, name, sizeof owner->name);
    owner->hash = *hash;
    g_hash_table_insert(codes->by_name, owner->name, owner);
    g_hash_table_replace(codes->by_hash, owner->hash.text, owner);
}

gboolean lab_codes_is_attempt(const LabCodes *codes, const char *text)
{
    return codes && g_hash_table_size(codes->by_hash) > 0 && lab_code_is_suspected(text) &&
           !g_hash_table_contains(codes->by_name, text);
}

const char *lab_codes_owner(const LabCodes *codes, const char *text)
{
    LabCode code;
    if (!lab_code_find(text, strlen(text), &code))
        return NULL;
    SecretHash hash = lab_code_hash(&code);
    const CodeOwner *owner = g_hash_table_lookup(codes->by_hash, hash.text);
    return owner ? owner->name : NULL;
}

gint64 lab_codes_count_attempt(LabCodes *codes, gboolean is_right, gint64 now_ms)
{
    gint64 allowance_ms = LIMIT_WRONG_CODES * LIMIT_WRONG_CODE_MEMORY_MS;
    gint64 remembered_ms = MAX(codes->forgotten_at_ms - now_ms, 0);
    if (is_right)
        return remembered_ms > allowance_ms ? LIMIT_WRONG_CODE_WAIT_MS : 0;
    /* The cap ends the waiting a minute after the last guess, however many there were. */
    codes->forgotten_at_ms =
        now_ms + MIN(remembered_ms + LIMIT_WRONG_CODE_MEMORY_MS, 2 * allowance_ms);
    return LIMIT_WRONG_CODE_WAIT_MS;
}
