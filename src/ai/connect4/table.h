/* What the search has proved, by position. A full bucket gives up its cheapest proof. */
#pragma once

#include "ai/connect4/position.h"
#include "ai/engine.h"

#define C4_BUCKET_ENTRIES 4
/* An entry has a bit for each goal that is reached or missed, the log of the work, and the hash. */
#define C4_REACHES(goal) (1 << ((goal)-VALUE_TIE))
#define C4_MISSES(goal) (4 << ((goal)-VALUE_TIE))
#define C4_FACT_BITS 4
#define C4_HASH_SHIFT 9

typedef struct {
    uint64_t *entries;
    int index_bits;
} C4Table;

typedef struct {
    uint64_t *bucket;
    uint64_t hash;
} C4Slot;

/* Mirror images share a slot. So do positions that differ only in discs that can no longer be part
 * of a four. The bucket and the 55 bits of hash in an entry come from two different mixings, so
 * a probe finds another position's entry about once in 10^16 times. */
C4_INLINE C4Slot c4_table_slot(const C4Table *table, const C4Position *position)
{
    Cells empty = c4_empty(position);
    Cells shape = (position->mover | position->other) + C4_BOTTOM_ROW;
    Cells first = shape + (position->mover & c4_cells_in_fours(position->mover | empty));
    Cells second = position->other & c4_cells_in_fours(position->other | empty);
    bool mirror = c4_mirrored(first) < first;
    first = mirror ? c4_mirrored(first) : first;
    second = mirror ? c4_mirrored(second) : second;

    uint64_t mixed = first * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((mixed ^ mixed >> 32) + second) * UINT64_C(0xd6e8feb86659fd93);
    uint64_t index = (hash ^ hash >> 29 ^ mixed) * UINT64_C(0xbf58476d1ce4e5b9);
    index = index >> (64 - table->index_bits) & -C4_BUCKET_ENTRIES;
    return (C4Slot){.bucket = table->entries + index, .hash = hash >> C4_HASH_SHIFT};
}

C4_INLINE unsigned c4_slot_facts(C4Slot slot)
{
    uint64_t entry = 0;
    for (int i = 0; i < C4_BUCKET_ENTRIES; i++)
        entry |= slot.bucket[i] >> C4_HASH_SHIFT == slot.hash ? slot.bucket[i] : 0;
    return entry % (1 << C4_FACT_BITS);
}

C4_INLINE void c4_slot_record(C4Slot slot, Value goal, bool is_reached, uint64_t work)
{
    uint64_t facts = is_reached ? C4_REACHES(goal) | C4_REACHES(VALUE_TIE)
                                : C4_MISSES(goal) | C4_MISSES(VALUE_WIN);
    uint64_t *place = slot.bucket;
    for (uint64_t *entry = slot.bucket; entry < slot.bucket + C4_BUCKET_ENTRIES; entry++) {
        if (*entry >> C4_HASH_SHIFT == slot.hash) {
            facts |= *entry % (1 << C4_FACT_BITS);
            place = entry;
            break;
        }
        if (*entry % (1 << C4_HASH_SHIFT) < *place % (1 << C4_HASH_SHIFT))
            place = entry;
    }
    uint64_t log_work = MIN(g_bit_storage(work), 31);
    *place = slot.hash << C4_HASH_SHIFT | log_work << C4_FACT_BITS | facts;
}
