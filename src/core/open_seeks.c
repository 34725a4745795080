/* Those who wait for anyone, in one queue for each game, clock and invitation, so that pairing
 * costs the same however many wait. */
#include "core/hub_private.h"

typedef struct {
    Seek terms; /* Must be first: it is the key. Only its game, clock and invite count. */
    GQueue peers;
} SeekQueue;

static guint hash_terms(gconstpointer key)
{
    const Seek *seek = key;
    guint64 clock = (guint64)seek->clock.base_ms << 32 | (guint64)seek->clock.increment_ms;
    return (guint)rng_from_seed(clock).state ^ g_str_hash(seek->rules->name) ^
           name_hash(seek->invite);
}

gboolean seek_terms_agree(gconstpointer one_seek, gconstpointer other_seek)
{
    const Seek *one = one_seek;
    const Seek *other = other_seek;
    return one->rules == other->rules && one->clock.base_ms == other->clock.base_ms &&
           one->clock.increment_ms == other->clock.increment_ms &&
           name_equal(one->invite, other->invite);
}

GHashTable *open_seeks_new(void)
{
    return g_hash_table_new_full(hash_terms, seek_terms_agree, g_free, NULL);
}

void open_seeks_add(Peer *peer)
{
    SeekQueue *queue = g_hash_table_lookup(peer->hub->open_seeks, peer->seek);
    if (!queue) {
        queue = g_new0(SeekQueue, 1);
        queue->terms = *peer->seek;
        g_hash_table_add(peer->hub->open_seeks, queue);
    }
    peer_enqueue(peer, &queue->peers);
}

void open_seeks_remove(Peer *peer)
{
    gboolean was_alone = peer->queue->length == 1;
    peer_dequeue(peer);
    if (was_alone)
        g_hash_table_remove(peer->hub->open_seeks, peer->seek);
}

Peer *open_seeks_oldest(const Hub *hub, const Seek *seek)
{
    SeekQueue *queue = g_hash_table_lookup(hub->open_seeks, seek);
    return queue ? g_queue_peek_head(&queue->peers) : NULL;
}
