/* Rate limits by key: each key may spend a burst, and then so much a second. Keys ignore case. It
 * reads no clock, and its memory is bounded. */
#pragma once

#include <glib.h>

typedef struct Budgets Budgets;

Budgets *budgets_new(guint burst, guint per_second);
void budgets_free(Budgets *budgets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budgets, budgets_free)

gboolean budgets_can_spend(const Budgets *budgets, const char *key, gint64 now_ms);
/* A key that has nothing left runs up no debt. */
void budgets_spend(Budgets *budgets, const char *key, gint64 now_ms);
void budgets_refill(Budgets *budgets, const char *key);
