/* Registered names and their tokens. */
#include "store/glicko.h"
#include "store/queued_write.h"
#include "store/results.h"
#include "store/saved_series.h"

typedef struct {
    GStrv names;
    SecretHash *token_hashes; /* NULL to unregister the names. */
} Registrations;

static void register_name(Db *db, const char *name, const SecretHash *token_hash, gint64 end_order)
{
    gint64 player = results_find_or_add_player(db, name);
    DB_RUN(db, "UPDATE players SET token_hash = ?, rated_after = ? WHERE id = ?",
           DB_TEXT(token_hash->text), DB_INT(end_order), DB_INT(player));
    DB_RUN(db,
           "UPDATE standings SET rated = 0, rating = ?, deviation = ?, volatility = ?"
           " WHERE player = ?",
           DB_REAL(GLICKO_UNRATED.rating), DB_REAL(GLICKO_UNRATED.deviation),
           DB_REAL(GLICKO_UNRATED.volatility), DB_INT(player));
    DB_RUN(db,
           "REPLACE INTO rating_baselines SELECT ?, player, game, rated, rating, deviation,"
           " volatility FROM standings WHERE player = ?",
           DB_INT(end_order), DB_INT(player));
}

static void write_registrations(Db *db, const void *data)
{
    const Registrations *change = data;
    gint64 end_order = results_last_end_order(db);
    /* A name that changes hands keeps no seat, even if no daemon is there to send it away. */
    saved_series_unseat(db, (const char *const *)change->names);
    for (guint i = 0; change->names[i]; i++) {
        if (change->token_hashes)
            register_name(db, change->names[i], &change->token_hashes[i], end_order);
        else
            DB_RUN(db, "UPDATE players SET token_hash = NULL WHERE name = ?",
                   DB_TEXT(change->names[i]));
    }
}

static void free_registrations(void *data)
{
    Registrations *change = data;
    g_strfreev(change->names);
    g_free(change->token_hashes);
    g_free(change);
}

void store_set_registered(Store *store, const char *const *names, const SecretHash *token_hashes,
                          StoreDoneFunc done, void *data)
{
    static const WriteKind kind = {.apply = write_registrations, .free_data = free_registrations};
    Registrations *change = g_new(Registrations, 1);
    change->names = g_strdupv((char **)names);
    change->token_hashes =
        g_memdup2(token_hashes, g_strv_length(change->names) * sizeof(SecretHash));
    store_queue_write(store, &kind, change, done, data);
}

gboolean store_each_registered(Store *store, StoreNameFunc func, void *data, GError **error)
{
    g_autoptr(Db) db = store_open_reader(store, error);
    if (!db)
        return FALSE;
    db_begin_reading(db);
    sqlite3_stmt *rows = DB_QUERY(db, "SELECT name, token_hash FROM players"
                                      " INDEXED BY registered_players WHERE token_hash NOT NULL");
    while (db_next(db, rows)) {
        SecretHash hash = {0};
        g_strlcpy(hash.text, db_text(rows, 1), sizeof hash.text);
        func(data, db_text(rows, 0), &hash);
    }
    if (db_end(db, error))
        return TRUE;
    g_prefix_error(error, "cannot read the registered players: ");
    return FALSE;
}
