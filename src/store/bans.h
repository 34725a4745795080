/* The stored bans. A target is what ban_target_parse() gives. */
#pragma once

#include "model/ban_list.h"
#include "store/store.h"

/* `done` runs as for store_set_registered(). Banning again keeps the first time. */
void store_set_banned(Store *store, const char *target, gboolean is_banned, StoreDoneFunc done,
                      void *data);

/* Freed with g_free(). */
typedef struct {
    gint64 banned_at_ms;
    char target[];
} Ban;

/* Of Ban, oldest first. NULL on failure. */
GPtrArray *reader_bans(Reader *db, GError **error);
/* The same, ready for looking up. */
BanList *reader_ban_list(Reader *db, GError **error);

/* Refuses to lift a ban that does not exist, and to add one past the limit. */
gboolean reader_check_ban_change(Reader *db, const char *target, gboolean is_banned,
                                 GError **error);
