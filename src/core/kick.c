/* Sending players away, on the operator's order. */
#include "core/hub_private.h"

/* Returns whether it was connected. */
static gboolean send_away(Peer *peer, const char *why, gboolean is_banned)
{
    LiveMatch *live = referee_running_match(peer);
    if (live)
        live_match_end(live, SEAT_NONE, REASON_ABORTED, "the operator removed a player");
    if (is_banned)
        entries_withdraw_peer(peer);
    gboolean was_connected = peer->listener != NULL;
    notify(peer, (PeerEvent){.kind = EVENT_KICKED, .text = why, .is_banned = is_banned});
    peer_leave(peer, NULL);
    return was_connected;
}

guint hub_kick(Hub *hub, const char *name, const char *why)
{
    guint n_connected = 0;
    /* Looked up each time, because the entry may go with its last user. */
    for (NameEntry *entry = names_find(hub, name); entry && entry->peers.head;
         entry = names_find(hub, name))
        n_connected += send_away(entry->peers.head->data, why, FALSE);
    return n_connected;
}

guint hub_kick_banned(Hub *hub, const BanList *bans)
{
    g_autoptr(GPtrArray) banned = g_ptr_array_new();
    for (Presence presence = 0; presence < PRESENCE_NONE; presence++) {
        for (GList *link = hub->peers[presence].head; link; link = link->next) {
            Peer *peer = link->data;
            if (ban_list_has_name(bans, peer_name(peer)) ||
                ban_list_has_address(bans, peer->address))
                g_ptr_array_add(banned, peer);
        }
    }
    guint n_connected = 0;
    for (guint i = 0; i < banned->len; i++)
        n_connected += send_away(banned->pdata[i], "the operator has banned you", TRUE);
    entries_withdraw_banned(hub, bans);
    return n_connected;
}
