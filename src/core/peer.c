/* A player's presence: joining, dropping, resuming and leaving. */
#include "core/internal.h"

static void move_to(Peer *peer, GQueue *presence)
{
    if (peer->presence)
        g_queue_unlink(peer->presence, &peer->presence_link);
    peer->presence = presence;
    if (presence)
        g_queue_push_tail_link(presence, &peer->presence_link);
}

void peer_wait_in(Peer *peer, GQueue *queue)
{
    peer->waits_in = queue;
    g_queue_push_tail_link(queue, &peer->waits_link);
}

void peer_stop_waiting_in(Peer *peer)
{
    if (peer->waits_in)
        g_queue_unlink(peer->waits_in, &peer->waits_link);
    peer->waits_in = NULL;
}

static void disconnect(Peer *peer)
{
    peer->listener = NULL;
    if (peer->state == PEER_WAITING)
        lobby_withdraw(peer);
    else if (peer->state == PEER_WATCHING)
        watch_stop(peer);
}

void peer_leave(Peer *peer, const char *detail)
{
    Hub *hub = peer->hub;
    disconnect(peer);
    referee_walk_out(peer, REASON_ABANDONED, detail);
    move_to(peer, NULL);
    series_leave(peer);

    timer_stop(&peer->absence);
    g_hash_table_remove(hub->resumable, peer->resume.text);
    g_queue_unlink(&peer->name->peers, &peer->name_link);
    names_release(hub, peer->name);
    g_clear_pointer(&peer->match, live_match_unref);
    g_clear_pointer(&peer->series, series_unref);
    g_free(peer->timeout_detail);
    g_free(peer);
}

static void lapse(Peer *peer)
{
    Hub *hub = peer->hub;
    series_leave(peer);
    move_to(peer, &hub->lapsed);
    timer_start(&peer->absence, LIMIT_RESUME_MS);
    if (hub->lapsed.length > LIMIT_RESUMABLE_PEERS)
        peer_leave(g_queue_peek_head(&hub->lapsed), NULL);
}

static void on_absence_over(void *data)
{
    Peer *peer = data;
    if (peer->presence == &peer->hub->lapsed) {
        peer_leave(peer, NULL);
        return;
    }
    referee_walk_out(peer, REASON_ABANDONED, NULL);
    lapse(peer);
}

void peer_drop(Peer *peer)
{
    if (peer->is_lab) {
        peer_leave(peer, NULL);
        return;
    }
    disconnect(peer);
    if (!referee_running_match(peer)) {
        lapse(peer);
        return;
    }
    move_to(peer, &peer->hub->away);
    timer_start(&peer->absence, peer->hub->settings.grace_ms);
    tell(series_opponent(peer), (PeerEvent){.kind = EVENT_AWAY, .name = peer_name(peer)});
}

static gboolean check_identity(const Hub *hub, const PeerIdentity *identity, GError **error)
{
    const char *name = identity->name;
    if (identity->is_host && name_equal(name, HOUSE_NAME))
        return TRUE;
    g_autoptr(GError) cause = NULL;
    if (!name_check(name, &cause))
        return refuse(error, REFUSAL_BAD_NAME, "%s", cause->message);

    const NameEntry *entry = names_find(hub, name);
    if (!entry || !entry->token_hash) {
        if (hub->settings.registered_only)
            return refuse(error, REFUSAL_BAD_TOKEN,
                          "only registered players may join; ask the operator for a token");
        return TRUE;
    }
    if (!identity->token)
        return refuse(error, REFUSAL_BAD_TOKEN,
                      "%s is registered: add token=TOKEN, or choose another name", name);
    if (!secret_matches(entry->token_hash, identity->token))
        return refuse(error, REFUSAL_BAD_TOKEN, "that is not the token of %s", name);
    return TRUE;
}

static Peer *create(Hub *hub, const PeerIdentity *identity)
{
    Peer *peer = g_new0(Peer, 1);
    peer->hub = hub;
    peer->is_lab = identity->is_lab;
    peer->presence_link.data = peer->waits_link.data = peer;
    peer->name_link.data = peer->waiting_link.data = peer;
    peer->name = names_get(hub, identity->name);
    g_queue_push_tail_link(&peer->name->peers, &peer->name_link);
    timer_init(&peer->absence, hub->timers, on_absence_over, peer);
    if (!peer->is_lab) {
        peer->resume = hub->driver->make_secret(hub->data);
        g_hash_table_insert(hub->resumable, peer->resume.text, peer);
    }
    return peer;
}

static Peer *take_over(Hub *hub, const PeerIdentity *identity, GError **error)
{
    Peer *peer = g_hash_table_lookup(hub->resumable, identity->resume);
    if (!peer || !name_equal(peer_name(peer), identity->name)) {
        refuse(error, REFUSAL_BAD_TOKEN,
               "that resume code is unknown or has expired; say hello without it");
        return NULL;
    }
    if (peer->presence == &hub->away)
        tell(series_opponent(peer), (PeerEvent){.kind = EVENT_BACK, .name = peer_name(peer)});
    tell(peer, (PeerEvent){.kind = EVENT_REPLACED});
    disconnect(peer);
    timer_stop(&peer->absence);
    peer->heard_serial = 0;
    return peer;
}

Peer *peer_join(Hub *hub, const PeerIdentity *identity, PeerListener listener, void *data,
                GError **error)
{
    if (!check_identity(hub, identity, error))
        return NULL;
    Peer *peer = identity->resume ? take_over(hub, identity, error) : create(hub, identity);
    if (!peer)
        return NULL;
    peer->listener = listener;
    peer->data = data;
    move_to(peer, &hub->connected);
    return peer;
}

void peer_catch_up(Peer *peer)
{
    if (peer->match) {
        live_match_replay(peer->match, peer, peer->seat);
        if (referee_running_match(peer) && match_turn(&peer->match->match) == peer->seat)
            referee_tell_turn(peer->match);
        series_catch_up(peer);
    }
    if (peer->state == PEER_IDLE)
        lobby_make_idle(peer);
}

const char *peer_name(const Peer *peer)
{
    return peer->name->spelling;
}

const char *peer_resume_secret(const Peer *peer)
{
    return peer->resume.text;
}

PeerState peer_state(const Peer *peer)
{
    return peer->state;
}

const Match *peer_match(const Peer *peer)
{
    const LiveMatch *live = peer->watched ? peer->watched : peer->match;
    return live ? &live->match : NULL;
}

const Seek *peer_seek(const Peer *peer)
{
    return peer->state == PEER_WAITING ? &peer->seek : NULL;
}

gboolean peer_is_held(const Peer *peer)
{
    return peer->state == PEER_PLAYING &&
           (peer->match->phase == PHASE_RECORDING || peer->match->is_searching);
}
