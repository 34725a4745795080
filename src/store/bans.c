#include "store/bans.h"

#include "base/error.h"
#include "store/queued_write.h"

#include <string.h>

static void add_ban(Db *db, const void *target)
{
    DB_RUN(db, "INSERT OR IGNORE INTO bans VALUES (?, ?)", DB_TEXT(target),
           DB_INT(g_get_real_time() / 1000));
}

static void remove_ban(Db *db, const void *target)
{
    DB_RUN(db, "DELETE FROM bans WHERE target = ?", DB_TEXT(target));
}

void store_set_banned(Store *store, const char *target, gboolean is_banned, StoreDoneFunc done,
                      void *data)
{
    static const WriteKind adding = {.apply = add_ban, .free_data = g_free};
    static const WriteKind removing = {.apply = remove_ban, .free_data = g_free};
    store_queue_write(store, is_banned ? &adding : &removing, g_strdup(target), done, data);
}

GPtrArray *reader_bans(Reader *db, GError **error)
{
    g_autoptr(GPtrArray) bans = g_ptr_array_new_with_free_func(g_free);
    db_begin_reading(db);
    sqlite3_stmt *rows = DB_QUERY(db, "SELECT target, banned_at FROM bans ORDER BY banned_at");
    while (db_next(db, rows)) {
        size_t size = strlen(db_text(rows, 0)) + 1;
        Ban *ban = g_malloc(sizeof *ban + size);
        memcpy(ban->target, db_text(rows, 0), size);
        ban->banned_at_ms = sqlite3_column_int64(rows, 1);
        g_ptr_array_add(bans, ban);
    }
    return db_end(db, error) ? g_steal_pointer(&bans) : NULL;
}

BanList *reader_ban_list(Reader *db, GError **error)
{
    g_autoptr(GPtrArray) bans = reader_bans(db, error);
    if (!bans)
        return NULL;
    BanList *list = ban_list_new();
    for (guint i = 0; i < bans->len; i++)
        ban_list_add(list, ((const Ban *)bans->pdata[i])->target);
    return list;
}

gboolean reader_check_ban_change(Reader *db, const char *target, gboolean is_banned, GError **error)
{
    db_begin_reading(db);
    gint64 n_bans = DB_NUMBER(db, "SELECT count(*) FROM bans");
    gboolean exists = DB_NUMBER(db, "SELECT 1 FROM bans WHERE target = ?", DB_TEXT(target)) != 0;
    if (!db_end(db, error))
        return FALSE;
    if (!exists && !is_banned)
        return fail(error, "%s is not banned; noughtsctl bans lists what is", target);
    if (!exists && n_bans >= LIMIT_BANS)
        return fail(error, "there are already %d bans, the most allowed; lift one first",
                    LIMIT_BANS);
    return TRUE;
}
