#include "bots/arena/distinct_counter.h"

struct DistinctCounter {
    guint n_slots;
    guint n_kept;
    guint halvings;  /* Only hashes that start with this many zero bits are kept. */
    guint64 slots[]; /* Open addressing; 0 is a free slot. */
};

DistinctCounter *distinct_new(guint n_slots)
{
    DistinctCounter *distinct = g_malloc0(sizeof *distinct + n_slots * sizeof(guint64));
    distinct->n_slots = n_slots;
    return distinct;
}

/* The slot that holds the hash, or the free one where it belongs. */
static guint64 *slot_for(DistinctCounter *distinct, guint64 hash)
{
    guint index = hash % distinct->n_slots;
    while (distinct->slots[index] && distinct->slots[index] != hash)
        index = (index + 1) % distinct->n_slots;
    return &distinct->slots[index];
}

static gboolean keep(DistinctCounter *distinct, guint64 hash)
{
    if (hash > G_MAXUINT64 >> distinct->halvings)
        return FALSE;
    guint64 *slot = slot_for(distinct, hash);
    if (*slot)
        return FALSE;
    *slot = hash;
    distinct->n_kept++;
    return TRUE;
}

/* In place. Starting at a free slot, no hash is put back before those that it must probe past. */
static void halve_sample(DistinctCounter *distinct)
{
    guint start = slot_for(distinct, 0) - distinct->slots;
    distinct->halvings++;
    distinct->n_kept = 0;
    for (guint i = 1; i < distinct->n_slots; i++) {
        guint64 *slot = &distinct->slots[(start + i) % distinct->n_slots];
        guint64 hash = *slot;
        *slot = 0;
        if (hash)
            keep(distinct, hash);
    }
}

guint64 distinct_add(DistinctCounter *distinct, guint64 hash)
{
    if (distinct->n_kept > distinct->n_slots / 5 * 4)
        halve_sample(distinct);
    return keep(distinct, MAX(hash, 1)) ? G_GUINT64_CONSTANT(1) << distinct->halvings : 0;
}

gboolean distinct_is_exact(const DistinctCounter *distinct)
{
    return distinct->halvings == 0;
}
