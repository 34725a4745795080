#include "base/budget.h"

#include "base/limits.h"
#include "base/name.h"

struct Budgets {
    gint64 cost_ms;
    gint64 burst_ms;
    GHashTable *full_at_ms; /* By key, when its whole burst is back. */
};

Budgets *budgets_new(guint burst, guint per_second)
{
    Budgets *budgets = g_new(Budgets, 1);
    budgets->cost_ms = SECOND_MS / per_second;
    budgets->burst_ms = burst * budgets->cost_ms;
    budgets->full_at_ms = g_hash_table_new_full(name_hash, name_equal, g_free, g_free);
    return budgets;
}

void budgets_free(Budgets *budgets)
{
    g_hash_table_unref(budgets->full_at_ms);
    g_free(budgets);
}

gboolean budgets_can_spend(const Budgets *budgets, const char *key, gint64 now_ms)
{
    const gint64 *full_at_ms = g_hash_table_lookup(budgets->full_at_ms, key);
    return !full_at_ms || *full_at_ms + budgets->cost_ms <= now_ms + budgets->burst_ms;
}

static gboolean is_full_by(void *key, void *full_at_ms, void *by_ms)
{
    return *(gint64 *)full_at_ms <= *(gint64 *)by_ms;
}

/* Forgets the keys that have spent least. */
static void make_room(Budgets *budgets, gint64 now_ms)
{
    for (gint64 lead_ms = budgets->cost_ms;
         g_hash_table_size(budgets->full_at_ms) > LIMIT_BUDGET_KEYS / 2; lead_ms *= 2)
        g_hash_table_foreach_remove(budgets->full_at_ms, is_full_by, &(gint64){now_ms + lead_ms});
}

void budgets_spend(Budgets *budgets, const char *key, gint64 now_ms)
{
    gint64 *full_at_ms = g_hash_table_lookup(budgets->full_at_ms, key);
    if (!full_at_ms) {
        if (g_hash_table_size(budgets->full_at_ms) >= LIMIT_BUDGET_KEYS)
            make_room(budgets, now_ms);
        full_at_ms = g_memdup2(&now_ms, sizeof now_ms);
        g_hash_table_insert(budgets->full_at_ms, g_strdup(key), full_at_ms);
    }
    *full_at_ms = MIN(MAX(*full_at_ms, now_ms) + budgets->cost_ms, now_ms + budgets->burst_ms);
}

void budgets_refill(Budgets *budgets, const char *key)
{
    g_hash_table_remove(budgets->full_at_ms, key);
}
