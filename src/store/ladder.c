#include "store/ladder.h"

#include "base/rng.h"

static int compare_rungs(const void *one, const void *other)
{
    const Rung *a = one;
    const Rung *b = other;
    if (a->rating != b->rating)
        return a->rating > b->rating ? -1 : 1;
    return (a->standing > b->standing) - (a->standing < b->standing);
}

static void swap(Rung *a, Rung *b)
{
    Rung kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect: moves the highest rungs to the front, in no order. */
static void lift_highest(GArray *ladder, guint n_highest)
{
    Rung *rungs = (Rung *)ladder->data;
    Rng rng = rng_from_seed(ladder->len);
    for (guint low = 0, high = ladder->len; low < n_highest && n_highest < high;) {
        Rung *pivot = &rungs[high - 1];
        swap(&rungs[low + rng_below(&rng, high - low)], pivot);
        guint place = low;
        for (guint i = low; i < high - 1; i++) {
            if (compare_rungs(&rungs[i], pivot) < 0)
                swap(&rungs[i], &rungs[place++]);
        }
        swap(&rungs[place], pivot);
        if (place < n_highest)
            low = place + 1;
        else
            high = place;
    }
}

GArray *ladder_page(Db *db, const char *game, guint64 after_rank, guint most)
{
    GArray *ladder = g_array_new(FALSE, FALSE, sizeof(Rung));
    sqlite3_stmt *rows = DB_QUERY(
        db, "SELECT rating, id FROM standings WHERE game = ? AND rated > 0", DB_TEXT(game));
    while (db_next(db, rows)) {
        Rung rung = {.rating = sqlite3_column_double(rows, 0),
                     .standing = sqlite3_column_int64(rows, 1)};
        g_array_append_val(ladder, rung);
    }
    guint n_skipped = MIN(after_rank, ladder->len);
    lift_highest(ladder, n_skipped);
    if (n_skipped)
        g_array_remove_range(ladder, 0, n_skipped);
    lift_highest(ladder, most);
    g_array_set_size(ladder, MIN(most, ladder->len));
    g_array_sort(ladder, compare_rungs);
    return ladder;
}
