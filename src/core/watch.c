/* Peers that follow other people's matches. */
#include "core/hub_private.h"

#include "games/registry.h"

static void attach(Peer *peer, LiveMatch *live)
{
    peer->watched = live;
    peer_enqueue(peer, &live->watchers);
    live_match_replay(live, peer, SEAT_NONE);
}

static void detach(Peer *peer)
{
    peer_dequeue(peer);
    peer->watched = NULL;
}

static gboolean would_follow(const Peer *peer, const LiveMatch *live)
{
    return peer->follows_every_game || games_was_in_first_release(live->match.board.rules);
}

static void follow_newest(Peer *peer)
{
    for (GList *link = peer->hub->match_order.head; link; link = link->next) {
        if (((LiveMatch *)link->data)->phase == PHASE_PLAYING && would_follow(peer, link->data)) {
            attach(peer, link->data);
            return;
        }
    }
    peer_enqueue(peer, &peer->hub->followers);
}

gboolean peer_watch(Peer *peer, guint64 match_id, gboolean knows_every_game, GError **error)
{
    if (!lobby_check_idle(peer, error))
        return FALSE;
    LiveMatch *live = g_hash_table_lookup(peer->hub->matches, &match_id);
    if (match_id && (!live || live->phase > PHASE_RECORDING))
        return refuse(error, REFUSAL_NO_MATCH, "match %" G_GUINT64_FORMAT " is not being played",
                      match_id);
    series_leave(peer);
    peer->state = PEER_WATCHING;
    peer->is_following = !live;
    peer->follows_every_game = knows_every_game != FALSE;
    if (live)
        attach(peer, live);
    else
        follow_newest(peer);
    return TRUE;
}

void watch_stop(Peer *peer)
{
    detach(peer);
    lobby_make_idle(peer);
}

gboolean peer_unwatch(Peer *peer, GError **error)
{
    if (peer->state != PEER_WATCHING)
        return refuse(error, REFUSAL_NO_MATCH, "you are not watching");
    watch_stop(peer);
    return TRUE;
}

void watch_notify_all(LiveMatch *live, PeerEvent event)
{
    event.seat = SEAT_NONE;
    for (GList *link = live->watchers.head; link; link = link->next)
        notify(link->data, event);
}

void watch_match_started(LiveMatch *live)
{
    GList *next = NULL;
    for (GList *link = live->series->hub->followers.head; link; link = next) {
        next = link->next;
        Peer *peer = link->data;
        if (would_follow(peer, live)) {
            detach(peer);
            attach(peer, live);
        }
    }
}

void watch_match_announced(LiveMatch *live)
{
    while (live->watchers.head) {
        Peer *peer = live->watchers.head->data;
        if (peer->is_following) {
            detach(peer);
            follow_newest(peer);
        } else {
            watch_stop(peer);
        }
    }
}
