#include "web/live/match_table.h"

static int compare_ids(gconstpointer a, gconstpointer b, gpointer unused)
{
    guint64 one = *(const guint64 *)a;
    guint64 other = *(const guint64 *)b;
    return (one > other) - (one < other);
}

MatchTable *match_table_new(void)
{
    return g_tree_new_full(compare_ids, NULL, NULL, (GDestroyNotify)match_free);
}

void match_table_put(MatchTable *table, const Match *match)
{
    Match *copy = g_tree_lookup(table, &match->id);
    if (!copy) {
        copy = match_copy(match);
        g_tree_insert(table, &copy->id, copy);
        return;
    }
    /* In place, since every move comes through here. */
    match_clear(copy);
    *copy = match_duplicate(match);
}

const Match *match_table_find(MatchTable *table, guint64 id)
{
    return g_tree_lookup(table, &id);
}

gboolean match_filter_accepts(const MatchFilter *filter, const Match *match)
{
    if (filter->player && !name_equal(filter->player, match->names[SEAT_FIRST]) &&
        !name_equal(filter->player, match->names[SEAT_SECOND]))
        return FALSE;
    return (!filter->game || filter->game == match->board.rules) &&
           match->started_at_ms >= filter->since_ms &&
           (!filter->until_ms || match->started_at_ms < filter->until_ms);
}

GPtrArray *match_table_list(MatchTable *table, const MatchFilter *filter, guint most)
{
    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    GTreeNode *bound = filter->before_id ? g_tree_lower_bound(table, &filter->before_id) : NULL;
    GTreeNode *node = bound ? g_tree_node_previous(bound) : g_tree_node_last(table);
    for (; node && found->len < most; node = g_tree_node_previous(node)) {
        if (match_filter_accepts(filter, g_tree_node_value(node)))
            g_ptr_array_add(found, match_copy(g_tree_node_value(node)));
    }
    return found;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    return compare_ids(&(*(Match *const *)b)->id, &(*(Match *const *)a)->id, NULL);
}

void match_table_merge_into(MatchTable *table, const MatchFilter *filter, guint most,
                            GPtrArray *matches)
{
    g_ptr_array_extend_and_steal(matches, match_table_list(table, filter, most));
    g_ptr_array_sort(matches, newest_first);
    for (guint i = 1; i < matches->len; i++) {
        if (newest_first(&matches->pdata[i - 1], &matches->pdata[i]) == 0)
            g_ptr_array_remove_index(matches, i--);
    }
    g_ptr_array_set_size(matches, (int)MIN(matches->len, most));
}
