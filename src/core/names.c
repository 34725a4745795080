/* The names in use: how each is spelled, and whether it needs a token. The spelling of any other
 * name is left to the store, so that memory does not grow with history. */
#include "core/hub_private.h"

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

static gboolean is_in_use(const NameEntry *entry)
{
    return entry->peers.head || entry->n_open_matches > 0;
}

/* Creates the entry if there is none. */
NameEntry *names_get(Hub *hub, const char *name)
{
    NameEntry *entry = names_find(hub, name);
    if (!entry) {
        entry = g_new0(NameEntry, 1);
        g_strlcpy(entry->spelling, name, sizeof entry->spelling);
        g_hash_table_insert(hub->names, entry->spelling, entry);
    } else if (!entry->token_hash && !is_in_use(entry)) {
        /* So far it was only asked for, and a challenger does not get to spell it. */
        g_strlcpy(entry->spelling, name, sizeof entry->spelling);
    }
    return entry;
}

/* Call it when something has stopped using the entry, which may then be freed. */
void names_release(Hub *hub, NameEntry *entry)
{
    if (is_in_use(entry))
        return;
    entry->is_spelling_known = FALSE;
    if (!entry->token_hash && !entry->challengers.head)
        g_hash_table_remove(hub->names, entry->spelling);
}

void hub_name_found(Hub *hub, const char *name, const char *spelling)
{
    NameEntry *entry = names_find(hub, name);
    if (!entry || !is_in_use(entry) || entry->is_spelling_known)
        return;
    if (spelling)
        g_strlcpy(entry->spelling, spelling, sizeof entry->spelling);
    entry->is_spelling_known = TRUE;
    for (GList *link = entry->peers.head; link; link = link->next) {
        if (((Peer *)link->data)->is_joining)
            peer_finish_joining(link->data);
    }
}

void hub_set_token_hash(Hub *hub, const char *name, const SecretHash *token_hash)
{
    NameEntry *entry = names_get(hub, name);
    g_free(entry->token_hash);
    entry->token_hash = token_hash ? g_memdup2(token_hash, sizeof *token_hash) : NULL;
    names_release(hub, entry);
}

gboolean hub_name_is_registered(const Hub *hub, const char *name)
{
    const NameEntry *entry = names_find(hub, name);
    return entry && entry->token_hash;
}
