/* The hub as a whole: its life, its settings, and what an operator does to it. */
#include "core/hub_private.h"

Hub *hub_new(const HubSettings *settings, Timers *timers, guint64 seed, const HubDriver *driver,
             void *data)
{
    Hub *hub = g_new0(Hub, 1);
    hub->settings = *settings;
    hub->timers = timers;
    hub->driver = driver;
    hub->data = data;
    hub->rng = rng_from_seed(seed);
    hub->solver = solver_new();
    hub->names = names_new();
    hub->directors = directors_new();
    hub->open_seeks = open_seeks_new();
    hub->held_by_origin = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    hub->resumable = g_hash_table_new(g_str_hash, g_str_equal);
    hub->matches =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)live_match_unref);
    timer_init(&hub->save_timer, timers, saving_on_timer, hub);
    return hub;
}

void hub_free(Hub *hub)
{
    g_assert(g_queue_is_empty(&hub->peers[PRESENCE_CONNECTED]));
    saving_stop(hub);
    hub_abort_matches(hub);
    for (Presence presence = 0; presence < PRESENCE_NONE; presence++) {
        while (!g_queue_is_empty(&hub->peers[presence]))
            peer_leave(g_queue_peek_head(&hub->peers[presence]), NULL);
    }
    g_hash_table_unref(hub->matches);
    g_hash_table_unref(hub->directors);
    g_hash_table_unref(hub->held_by_origin);
    g_hash_table_unref(hub->resumable);
    g_hash_table_unref(hub->open_seeks);
    g_hash_table_unref(hub->names);
    solver_free(hub->solver);
    g_free(hub);
}

Timers *hub_timers(const Hub *hub)
{
    return hub->timers;
}

const HubSettings *hub_settings(const Hub *hub)
{
    return &hub->settings;
}

void hub_configure(Hub *hub, const HubSettings *settings)
{
    hub->settings = *settings;
}

void hub_drain(Hub *hub)
{
    hub->is_draining = TRUE;
    for (GList *link = hub->peers[PRESENCE_CONNECTED].head; link; link = link->next) {
        Peer *peer = link->data;
        if (peer->state == PEER_WAITING) {
            lobby_withdraw(peer);
            notify(peer, (PeerEvent){.kind = EVENT_CANCELLED});
        }
    }
}

gboolean hub_has_registered_lab_client(const Hub *hub)
{
    for (const GList *link = hub->peers[PRESENCE_CONNECTED].head; link; link = link->next) {
        const Peer *peer = link->data;
        if (peer->is_lab && peer->name->token_hash)
            return TRUE;
    }
    return FALSE;
}

void hub_cancel_drain(Hub *hub)
{
    hub->is_draining = FALSE;
    directors_wake_all(hub);
}

void hub_abort_matches(Hub *hub)
{
    hub_drain(hub);
    for (GList *link = hub->match_order.tail; link; link = link->prev) {
        LiveMatch *live = link->data;
        if (live->phase == PHASE_PLAYING)
            live_match_end(live, SEAT_NONE, REASON_ABORTED, "the server stopped");
    }
}

guint hub_count_open_matches(const Hub *hub)
{
    return hub->match_order.length;
}

guint hub_count_live_matches(const Hub *hub)
{
    return hub->match_order.length - hub->n_unrecorded;
}

guint hub_count_running_matches(const Hub *hub)
{
    guint n_running = 0;
    for (GList *link = hub->match_order.head; link; link = link->next)
        n_running += ((LiveMatch *)link->data)->phase == PHASE_PLAYING;
    return n_running;
}

GPtrArray *hub_list_matches(const Hub *hub, guint most)
{
    GPtrArray *matches = g_ptr_array_new();
    for (GList *link = hub->match_order.head; link && matches->len < most; link = link->next)
        g_ptr_array_add(matches, &((LiveMatch *)link->data)->match);
    return matches;
}

guint hub_list_peers(const Hub *hub, guint most, GPtrArray *peers)
{
    for (GList *link = hub->peers[PRESENCE_CONNECTED].head; link && peers->len < most;
         link = link->next)
        g_ptr_array_add(peers, link->data);
    return hub->peers[PRESENCE_CONNECTED].length;
}
