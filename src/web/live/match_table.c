#include "web/live/match_table.h"

struct Shelf {
    GTree *matches; /* Keyed by the id inside each. */
};

static int compare_ids(gconstpointer a, gconstpointer b, gpointer unused)
{
    guint64 one = *(const guint64 *)a;
    guint64 other = *(const guint64 *)b;
    return (one > other) - (one < other);
}

Shelf *shelf_new(void)
{
    Shelf *shelf = g_new0(Shelf, 1);
    shelf->matches = g_tree_new_full(compare_ids, NULL, NULL, (GDestroyNotify)match_free);
    return shelf;
}

void shelf_free(Shelf *shelf)
{
    g_tree_unref(shelf->matches);
    g_free(shelf);
}

void shelf_put(Shelf *shelf, const Match *match)
{
    Match *copy = g_tree_lookup(shelf->matches, &match->id);
    if (!copy) {
        copy = match_copy(match);
        g_tree_insert(shelf->matches, &copy->id, copy);
        return;
    }
    /* In place, since every move comes through here. */
    g_free(copy->detail);
    *copy = *match;
    copy->detail = g_strdup(match->detail);
}

void shelf_remove(Shelf *shelf, guint64 id)
{
    g_tree_remove(shelf->matches, &id);
}

guint shelf_size(const Shelf *shelf)
{
    return g_tree_nnodes(shelf->matches);
}

const Match *shelf_find(const Shelf *shelf, guint64 id)
{
    return g_tree_lookup(shelf->matches, &id);
}

gboolean filter_admits(const MatchFilter *filter, const Match *match)
{
    if (filter->player && !name_equal(filter->player, match->names[SEAT_FIRST]) &&
        !name_equal(filter->player, match->names[SEAT_SECOND]))
        return FALSE;
    return (!filter->game || filter->game == match->board.rules) &&
           match->started_at_ms >= filter->since_ms &&
           (!filter->until_ms || match->started_at_ms < filter->until_ms);
}

GPtrArray *shelf_list(const Shelf *shelf, const MatchFilter *filter, guint most)
{
    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    GTreeNode *bound =
        filter->before_id ? g_tree_lower_bound(shelf->matches, &filter->before_id) : NULL;
    GTreeNode *node = bound ? g_tree_node_previous(bound) : g_tree_node_last(shelf->matches);
    for (; node && found->len < most; node = g_tree_node_previous(node)) {
        if (filter_admits(filter, g_tree_node_value(node)))
            g_ptr_array_add(found, match_copy(g_tree_node_value(node)));
    }
    return found;
}
