/* The seats that are kept for absent players, which count against the limits on connections. */
#include "core/hub_private.h"

static gboolean is_held(const Peer *peer)
{
    return peer->presence == PRESENCE_AWAY || peer->presence == PRESENCE_EXPECTED;
}

guint hub_count_held_seats(const Hub *hub, const char *origin)
{
    if (origin)
        return GPOINTER_TO_UINT(g_hash_table_lookup(hub->held_by_origin, origin));
    return hub->peers[PRESENCE_AWAY].length + hub->peers[PRESENCE_EXPECTED].length;
}

/* Call it with -1 before a peer's presence changes, and with 1 after. */
void held_seats_count(const Peer *peer, int change)
{
    if (!peer->origin || !is_held(peer))
        return;
    Hub *hub = peer->hub;
    guint count = hub_count_held_seats(hub, peer->origin) + change;
    if (count == 0)
        g_hash_table_remove(hub->held_by_origin, peer->origin);
    else
        g_hash_table_insert(hub->held_by_origin, g_strdup(peer->origin), GUINT_TO_POINTER(count));
}

gboolean hub_keeps_seat_for(const Hub *hub, const PeerIdentity *identity)
{
    if (identity->resume) {
        SecretHash hash = secret_hash(identity->resume);
        const Peer *peer = g_hash_table_lookup(hub->resumable, hash.text);
        return peer && peer->presence != PRESENCE_GONE;
    }
    const NameEntry *entry = names_find(hub, identity->name);
    for (GList *link = entry ? entry->peers.head : NULL; link; link = link->next) {
        const Peer *peer = link->data;
        if (is_held(peer) && referee_running_match(peer) && peer->match->is_arranged)
            return TRUE;
    }
    return FALSE;
}
