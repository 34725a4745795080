/* The names that the hub knows: how each is spelled, and whether it needs a token. */
#include "core/internal.h"

static void free_entry(void *data)
{
    NameEntry *entry = data;
    g_free(entry->token_hash);
    g_free(entry);
}

GHashTable *names_new(void)
{
    return g_hash_table_new_full(name_hash, name_equal, NULL, free_entry);
}

NameEntry *names_find(const Hub *hub, const char *name)
{
    return g_hash_table_lookup(hub->names, name);
}

NameEntry *names_get(Hub *hub, const char *name)
{
    NameEntry *entry = names_find(hub, name);
    if (!entry) {
        entry = g_new0(NameEntry, 1);
        g_strlcpy(entry->spelling, name, sizeof entry->spelling);
        g_hash_table_insert(hub->names, entry->spelling, entry);
    } else if (!entry->is_remembered && !entry->peers.head) {
        /* So far it was only asked for, and a challenger does not get to spell it. */
        g_strlcpy(entry->spelling, name, sizeof entry->spelling);
    }
    return entry;
}

void names_release(Hub *hub, NameEntry *entry)
{
    if (!entry->is_remembered && !entry->peers.head && !entry->challengers.head)
        g_hash_table_remove(hub->names, entry->spelling);
}

void hub_remember_name(Hub *hub, const char *name, const SecretHash *token_hash)
{
    NameEntry *entry = names_get(hub, name);
    entry->is_remembered = TRUE;
    g_free(entry->token_hash);
    entry->token_hash = token_hash ? g_memdup2(token_hash, sizeof *token_hash) : NULL;
}

gboolean hub_name_is_registered(const Hub *hub, const char *name)
{
    const NameEntry *entry = names_find(hub, name);
    return entry && entry->token_hash;
}
