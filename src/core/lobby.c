/* Finding an opponent: waiting, pairing and challenges. */
#include "core/hub_private.h"

#include "base/text.h"

gboolean lobby_check_idle(const Peer *peer, GError **error)
{
    static const char *const why_busy[] = {
        [PEER_WAITING] = "you are waiting for an opponent; cancel first",
        [PEER_PLAYING] = "you are in a match; finish it or resign first",
        [PEER_WATCHING] = "you are watching; unwatch first",
    };
    return peer->state == PEER_IDLE || refuse(error, REFUSAL_BUSY, "%s", why_busy[peer->state]);
}

static gboolean is_offering(const Peer *peer)
{
    return peer->series && !peer->series->is_over && peer->series->seats[peer->seat].wants_again;
}

static void challenge(Peer *peer, const Peer *challenger)
{
    if (peer->state != PEER_IDLE || peer->is_lab || peer->is_joining || is_offering(peer) ||
        challenger->seek_serial <= peer->last_challenge_serial)
        return;
    /* Otherwise one who asks and cancels without end could fill another's output until it is
     * dropped. */
    if (peer->n_unanswered == LIMIT_UNANSWERED_CHALLENGES)
        return;
    peer->n_unanswered++;
    peer->last_challenge_serial = challenger->seek_serial;
    notify(peer, (PeerEvent){.kind = EVENT_CHALLENGE,
                             .name = peer_name(challenger),
                             .seek = challenger->seek});
}

void lobby_make_idle(Peer *peer)
{
    peer->state = PEER_IDLE;
    peer->n_unanswered = 0;
    peer->has_finished_match = peer_has_finished_match(peer);
    const Peer *newest = g_queue_peek_tail(&peer->name->challengers);
    if (!newest || newest->seek_serial <= peer->last_challenge_serial)
        return;
    for (GList *link = peer->name->challengers.head;
         link && peer->n_unanswered < LIMIT_UNANSWERED_CHALLENGES; link = link->next)
        challenge(peer, link->data);
}

void lobby_withdraw(Peer *peer)
{
    g_queue_unlink(&peer->name->waiting, &peer->waiting_link);
    if (peer->seek->opponent.kind == OPPONENT_ANYONE) {
        open_seeks_remove(peer);
    } else {
        peer_dequeue(peer);
        names_release(peer->hub, names_find(peer->hub, peer->seek->opponent.name));
    }
    g_clear_pointer(&peer->seek, g_free);
    peer->state = PEER_IDLE;
}

static void wait_for_opponent(Peer *peer, const Seek *seek)
{
    Hub *hub = peer->hub;
    series_leave(peer);
    peer->state = PEER_WAITING;
    peer->seek = g_memdup2(seek, sizeof *seek);
    peer->seek_serial = ++hub->last_seek_serial;
    g_queue_push_tail_link(&peer->name->waiting, &peer->waiting_link);
    notify(peer, (PeerEvent){.kind = EVENT_WAITING, .seek = peer->seek});
    if (seek->opponent.kind == OPPONENT_ANYONE) {
        open_seeks_add(peer);
        return;
    }
    NameEntry *wanted = names_get(hub, seek->opponent.name);
    peer_enqueue(peer, &wanted->challengers);
    for (GList *link = wanted->peers.head; link; link = link->next)
        challenge(link->data, peer);
}

static gboolean suits(const Peer *waiter, const Peer *peer, const Seek *seek)
{
    const Seek *other = waiter->seek;
    return seek_terms_agree(other, seek) &&
           (other->seat == SEAT_NONE || other->seat != seek->seat) &&
           (other->opponent.kind == OPPONENT_ANYONE ||
            name_equal(other->opponent.name, peer_name(peer)));
}

static Peer *first_to_suit(const GQueue *waiters, const Peer *peer, const Seek *seek)
{
    for (GList *link = waiters->head; link; link = link->next) {
        if (suits(link->data, peer, seek))
            return link->data;
    }
    return NULL;
}

static Peer *find_waiter(const Peer *peer, const Seek *seek)
{
    if (seek->opponent.kind == OPPONENT_NAMED) {
        const NameEntry *wanted = names_find(peer->hub, seek->opponent.name);
        return wanted ? first_to_suit(&wanted->waiting, peer, seek) : NULL;
    }
    Peer *challenger = first_to_suit(&peer->name->challengers, peer, seek);
    if (challenger)
        return challenger;
    /* Any others on these terms want the same seat as the oldest, or they would be playing. */
    Peer *oldest = open_seeks_oldest(peer->hub, seek);
    return oldest && suits(oldest, peer, seek) ? oldest : NULL;
}

/* The waiter is NULL for the house. Where neither asked for a seat, the newcomer moves first. */
static gboolean pair(Peer *peer, Seek seek, Peer *waiter, GError **error)
{
    if (!live_match_reserve(peer->hub, error))
        return FALSE;
    Seat seat = seek.seat;
    if (seat == SEAT_NONE)
        seat = waiter && waiter->seek->seat == SEAT_FIRST ? SEAT_SECOND : SEAT_FIRST;
    if (waiter)
        lobby_withdraw(waiter);
    series_begin(peer, seat, waiter, &seek);
    return TRUE;
}

/* Whoever joins a person who hosts has come to play that person. */
static Seek redirect_to_host(const Peer *peer, Seek seek)
{
    OpponentKind kind = seek.opponent.kind;
    if (!peer->hub->settings.house_is_person || name_equal(peer_name(peer), HOUSE_NAME) ||
        (kind != OPPONENT_HOUSE && (kind != OPPONENT_ANYONE || *seek.invite)))
        return seek;
    seek.opponent = (Opponent){.kind = OPPONENT_NAMED, .name = HOUSE_NAME};
    if (seek.seat == SEAT_NONE)
        seek.seat = SEAT_FIRST;
    return seek;
}

/* A person who hosts plays one match at a time, and hears no challenge during it. */
static gboolean is_host_busy(const Hub *hub, const Opponent *opponent)
{
    if (!hub->settings.house_is_person || opponent->kind != OPPONENT_NAMED ||
        !name_equal(opponent->name, HOUSE_NAME))
        return FALSE;
    const NameEntry *entry = names_find(hub, HOUSE_NAME);
    const Peer *person = entry && entry->peers.head ? entry->peers.head->data : NULL;
    return person && person->state == PEER_PLAYING;
}

gboolean peer_play(Peer *peer, const Seek *seek, GError **error)
{
    if (!lobby_check_idle(peer, error) || !live_match_check_available(peer->hub, error))
        return FALSE;
    Seek wish = redirect_to_host(peer, *seek);
    if (wish.opponent.kind == OPPONENT_HOUSE || wish.opponent.kind == OPPONENT_HOUSE_LEVEL)
        return pair(peer, wish, NULL, error);
    if (is_host_busy(peer->hub, &wish.opponent))
        return refuse(error, REFUSAL_UNAVAILABLE,
                      HOUSE_NAME " is playing someone else; you can watch that match");
    Peer *waiter = find_waiter(peer, &wish);
    if (waiter)
        return pair(peer, wish, waiter, error);
    wait_for_opponent(peer, &wish);
    return TRUE;
}

/* Finds the challenger. Any answer shows that the peer reads, so it may be told of more. */
static Peer *answer_challenge(Peer *peer, const char *name, GError **error)
{
    if (peer->state == PEER_IDLE)
        lobby_make_idle(peer);
    for (GList *link = peer->name->challengers.head; link; link = link->next) {
        if (link->data != peer && name_equal(peer_name(link->data), name))
            return link->data;
    }
    g_autofree char *quoted = text_quote(name, -1);
    refuse(error, REFUSAL_NO_MATCH, "there is no open challenge from %s", quoted);
    return NULL;
}

gboolean peer_accept(Peer *peer, const char *name, GError **error)
{
    if (!lobby_check_idle(peer, error))
        return FALSE;
    Peer *challenger = answer_challenge(peer, name, error);
    if (!challenger)
        return FALSE;
    Seek terms = *challenger->seek;
    terms.seat = SEAT_NONE;
    return pair(peer, terms, challenger, error);
}

gboolean peer_decline(Peer *peer, const char *name, GError **error)
{
    Peer *challenger = answer_challenge(peer, name, error);
    if (!challenger)
        return FALSE;
    lobby_withdraw(challenger);
    notify(challenger, (PeerEvent){.kind = EVENT_DECLINED, .name = peer_name(peer)});
    lobby_make_idle(challenger);
    return TRUE;
}

gboolean peer_cancel(Peer *peer, GError **error)
{
    if (peer->state == PEER_WAITING)
        lobby_withdraw(peer);
    else if (is_offering(peer))
        peer->series->seats[peer->seat].wants_again = FALSE;
    else
        return refuse(error, REFUSAL_NO_MATCH, "you are not waiting for a match");
    notify(peer, (PeerEvent){.kind = EVENT_CANCELLED});
    lobby_make_idle(peer);
    return TRUE;
}
