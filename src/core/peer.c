/* A player's presence: joining, dropping, being expected, resuming and leaving. */
#include "core/hub_private.h"

static void set_presence(Peer *peer, Presence presence)
{
    GQueue *peers = peer->hub->peers;
    if (peer->presence != PRESENCE_NONE)
        g_queue_unlink(&peers[peer->presence], &peer->presence_link);
    held_seats_count(peer, -1);
    peer->presence = presence;
    held_seats_count(peer, 1);
    if (presence != PRESENCE_NONE)
        g_queue_push_tail_link(&peers[presence], &peer->presence_link);
}

void peer_enqueue(Peer *peer, GQueue *queue)
{
    peer->queue = queue;
    g_queue_push_tail_link(queue, &peer->queue_link);
}

void peer_dequeue(Peer *peer)
{
    if (peer->queue)
        g_queue_unlink(peer->queue, &peer->queue_link);
    peer->queue = NULL;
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
    referee_leave_match(peer, REASON_ABANDONED, detail);
    set_presence(peer, PRESENCE_NONE);
    series_leave(peer);
    entries_release(peer);

    timer_stop(&peer->timeout);
    g_hash_table_remove(hub->resumable, peer->resume_hash.text);
    g_queue_unlink(&peer->name->peers, &peer->name_link);
    names_release(hub, peer->name);
    g_clear_pointer(&peer->match, live_match_unref);
    series_release(peer);
    g_free(peer->timeout_detail);
    g_free(peer->address);
    g_free(peer->origin);
    g_free(peer);
}

void peer_abandon(Peer *peer, const char *detail, gboolean only_gave_name)
{
    LiveMatch *live = referee_running_match(peer);
    if (live && only_gave_name && series_house_seat(live->series) != SEAT_NONE)
        live->match.discarded = live->match.board.n_moves <= (int)peer->seat;
    referee_leave_match(peer, REASON_ABANDONED, detail);
}

static void give_up_seat(Peer *peer)
{
    if (!peer_can_resume(peer)) {
        peer_leave(peer, peer->presence == PRESENCE_EXPECTED ? "a player did not come" : NULL);
        return;
    }
    GQueue *gone = &peer->hub->peers[PRESENCE_GONE];
    referee_leave_match(peer, REASON_ABANDONED, NULL);
    series_leave(peer);
    set_presence(peer, PRESENCE_GONE);
    timer_start(&peer->timeout, LIMIT_RESUME_MS);
    if (gone->length > LIMIT_RESUMABLE_PEERS)
        peer_leave(g_queue_peek_head(gone), NULL);
}

static void start_grace(Peer *peer)
{
    set_presence(peer, PRESENCE_AWAY);
    timer_start(&peer->timeout, peer->hub->settings.grace_ms);
}

/* A restored player has not come back in time. */
static void stop_expecting(Peer *peer, LiveMatch *live)
{
    const Peer *opponent = series_opponent(peer);
    if (!opponent || opponent->presence == PRESENCE_EXPECTED) {
        live_match_end(live, SEAT_NONE, REASON_ABORTED, "nobody came back after a restart");
        give_up_seat(peer);
        return;
    }
    start_grace(peer);
    if (match_turn(&live->match) == peer->seat)
        referee_continue_turn(live);
    live_match_report(live, MATCH_PRESENCE);
}

static void on_timeout(void *data)
{
    Peer *peer = data;
    LiveMatch *live = referee_running_match(peer);
    if (peer->hub->is_suspended)
        return;
    if (peer->is_joining)
        hub_name_found(peer->hub, peer_name(peer), NULL);
    else if (peer->presence == PRESENCE_GONE)
        peer_leave(peer, NULL);
    else if (peer->presence == PRESENCE_EXPECTED && live && peer_can_resume(peer))
        stop_expecting(peer, live);
    else
        give_up_seat(peer);
}

void peer_drop(Peer *peer)
{
    disconnect(peer);
    if (!peer_can_resume(peer) || !referee_running_match(peer)) {
        give_up_seat(peer);
        return;
    }
    start_grace(peer);
    live_match_report(peer->match, MATCH_PRESENCE);
    notify(series_opponent(peer), (PeerEvent){.kind = EVENT_AWAY, .name = peer_name(peer)});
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
    if (identity->has_lab_code)
        return TRUE;
    if (!identity->token)
        return refuse(error, REFUSAL_BAD_TOKEN,
                      "%s is registered: add token=TOKEN, or choose another name", name);
    if (!secret_matches(entry->token_hash, identity->token))
        return refuse(error, REFUSAL_BAD_TOKEN, "that is not the token of %s", name);
    return TRUE;
}

static Peer *create(Hub *hub, const char *name)
{
    Peer *peer = g_new0(Peer, 1);
    peer->hub = hub;
    peer->presence = PRESENCE_NONE;
    peer->presence_link.data = peer->queue_link.data = peer;
    peer->name_link.data = peer->waiting_link.data = peer;
    peer->name = names_get(hub, name);
    g_queue_push_tail_link(&peer->name->peers, &peer->name_link);
    timer_init(&peer->timeout, hub->timers, on_timeout, peer);
    return peer;
}

static void allow_resume(Peer *peer, SecretHash hash)
{
    peer->resume_hash = hash;
    g_hash_table_insert(peer->hub->resumable, peer->resume_hash.text, peer);
}

/* Creates an absent player. The name must be as first spelled, and the hash may be NULL. */
Peer *peer_expect(Hub *hub, const char *name, const SecretHash *resume_hash, gint64 wait_ms)
{
    Peer *peer = create(hub, name);
    hub_name_found(hub, name, name);
    if (resume_hash)
        allow_resume(peer, *resume_hash);
    set_presence(peer, PRESENCE_EXPECTED);
    timer_start(&peer->timeout, wait_ms);
    return peer;
}

static Peer *take_over(Hub *hub, const PeerIdentity *identity, GError **error)
{
    SecretHash hash = secret_hash(identity->resume);
    Peer *peer = g_hash_table_lookup(hub->resumable, hash.text);
    if (!peer || !name_equal(peer_name(peer), identity->name)) {
        refuse(error, REFUSAL_BAD_TOKEN,
               "that resume code is unknown or has expired; say hello without it");
        return NULL;
    }
    if (peer->presence == PRESENCE_AWAY || peer->presence == PRESENCE_EXPECTED)
        notify(series_opponent(peer), (PeerEvent){.kind = EVENT_BACK, .name = peer_name(peer)});
    notify(peer, (PeerEvent){.kind = EVENT_REPLACED});
    disconnect(peer);
    timer_stop(&peer->timeout);
    peer->last_challenge_serial = 0;
    return peer;
}

Peer *peer_join(Hub *hub, const PeerIdentity *identity, PeerListener listener, void *data,
                GError **error)
{
    if (!check_identity(hub, identity, error))
        return NULL;
    Peer *peer = identity->resume ? take_over(hub, identity, error) : create(hub, identity->name);
    if (!peer)
        return NULL;
    peer->listener = listener;
    peer->data = data;
    peer->is_lab = identity->is_lab != FALSE;
    set_presence(peer, PRESENCE_CONNECTED);
    g_free(peer->address);
    g_free(peer->origin);
    peer->address = g_strdup(identity->address);
    peer->origin = g_strdup(identity->origin);
    return peer;
}

static void send_welcome(Peer *peer, const char *resume_code)
{
    notify(peer, (PeerEvent){.kind = EVENT_WELCOME, .name = peer_name(peer), .text = resume_code});
    peer_catch_up(peer);
}

void peer_finish_joining(Peer *peer)
{
    Hub *hub = peer->hub;
    peer->is_joining = FALSE;
    timer_stop(&peer->timeout);
    if (peer->is_lab) {
        send_welcome(peer, NULL);
        return;
    }
    Secret code = hub->driver->make_secret(hub->data);
    allow_resume(peer, secret_hash(code.text));
    send_welcome(peer, code.text);
}

void peer_welcome(Peer *peer, const PeerIdentity *identity)
{
    Hub *hub = peer->hub;
    if (identity->resume) {
        send_welcome(peer, identity->resume);
    } else if (peer->name->is_spelling_known) {
        peer_finish_joining(peer);
    } else {
        /* A disk that hangs must keep nobody out, so the name then stays as it was typed. */
        peer->is_joining = TRUE;
        timer_start(&peer->timeout, LIMIT_NAME_LOOKUP_MS);
        if (!hub->driver->look_up_name(hub->data, peer_name(peer)))
            hub_name_found(hub, identity->name, NULL);
    }
}

void peer_catch_up(Peer *peer)
{
    director_wake(peer->director);
    if (peer->match) {
        live_match_replay(peer->match, peer, peer->seat);
        gboolean is_to_move = match_turn(&peer->match->match) == peer->seat;
        if (is_to_move && timer_is_running(&peer->match->deadline))
            referee_send_turn(peer->match);
        else if (is_to_move)
            referee_continue_turn(peer->match);
        live_match_report(peer->match, MATCH_PRESENCE);
        series_catch_up(peer);
    }
    if (peer->state == PEER_IDLE)
        lobby_make_idle(peer);
}

const char *peer_name(const Peer *peer)
{
    return peer->name->spelling;
}

const char *peer_address(const Peer *peer)
{
    return peer->address;
}

gboolean peer_has_finished_match(const Peer *peer)
{
    return peer->has_finished_match || (peer->match && peer->match->match.reason == REASON_RULES);
}

PeerState peer_state(const Peer *peer)
{
    return peer->state;
}

const char *peer_state_name(const Peer *peer)
{
    static const char *const names[] = {[PEER_IDLE] = "idle",
                                        [PEER_WAITING] = "waiting",
                                        [PEER_PLAYING] = "playing",
                                        [PEER_WATCHING] = "watching"};
    return names[peer->state];
}

const Match *peer_match(const Peer *peer)
{
    const LiveMatch *live = peer->watched ? peer->watched : peer->match;
    return live ? &live->match : NULL;
}

const Seek *peer_seek(const Peer *peer)
{
    return peer->seek;
}

static gboolean is_held_by_driver(const Peer *peer)
{
    return peer->is_joining || peer->is_entering || (peer->hub->is_suspended && !peer->is_lab) ||
           (peer->state == PEER_PLAYING && peer->match->phase == PHASE_RECORDING);
}

static gboolean is_held_by_search(const Peer *peer)
{
    return peer->state == PEER_PLAYING && peer->match->is_searching;
}

gboolean peer_is_held(const Peer *peer)
{
    return is_held_by_driver(peer) || is_held_by_search(peer);
}

gint64 peer_ms_until_interrupt(const Peer *peer)
{
    if (is_held_by_driver(peer) || !is_held_by_search(peer))
        return TIME_NEVER;
    gint64 held_ms = timers_now_ms(peer->hub->timers) - peer->match->turn_started_ms;
    return MAX(LIMIT_INTERRUPT_MS - held_ms, 0);
}
