#include "store/registrations.h"

#include "store/glicko.h"
#include "store/queued_write.h"
#include "store/results.h"
#include "store/saved_series.h"

typedef struct {
    RegistrationChange change;
    GArray *registrations;
} RegistrationWrite;

static void registration_clear(void *data)
{
    Registration *registration = data;
    g_free(registration->id);
    g_free(registration->display);
}

GArray *registrations_new(void)
{
    GArray *registrations = g_array_new(FALSE, FALSE, sizeof(Registration));
    g_array_set_clear_func(registrations, registration_clear);
    return registrations;
}

gboolean registration_is_new(RegistrationChange change, const Registration *registration)
{
    return change != REGISTRATION_REISSUE && *registration->token_hash.text;
}

static void reset_ratings(Db *db, gint64 player, gint64 end_order)
{
    DB_RUN(db, "UPDATE players SET rated_after = ? WHERE id = ?", DB_INT(end_order),
           DB_INT(player));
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

static void unregister(Db *db, gint64 player)
{
    DB_RUN(db, "UPDATE players SET token_hash = NULL WHERE id = ?", DB_INT(player));
    DB_RUN(db, "DELETE FROM lab_codes WHERE player = ?", DB_INT(player));
    DB_RUN(db, "DELETE FROM students WHERE player = ?", DB_INT(player));
}

static void write_one(Db *db, RegistrationChange change, const Registration *one, gint64 end_order)
{
    gint64 player = results_find_or_add_player(db, one->name);
    if (change == REGISTRATION_REMOVE)
        unregister(db, player);
    if (registration_is_new(change, one))
        reset_ratings(db, player, end_order);
    if (*one->token_hash.text)
        DB_RUN(db, "UPDATE players SET token_hash = ? WHERE id = ?", DB_TEXT(one->token_hash.text),
               DB_INT(player));
    if (*one->lab_code_hash.text)
        DB_RUN(db, "REPLACE INTO lab_codes VALUES (?, ?)", DB_INT(player),
               DB_TEXT(one->lab_code_hash.text));
    if (change == REGISTRATION_IMPORT)
        DB_RUN(db,
               "INSERT INTO students (player, id, display) VALUES (?, ?, ?)"
               " ON CONFLICT (player) DO UPDATE SET display = excluded.display",
               DB_INT(player), DB_TEXT(one->id), DB_TEXT(one->display));
}

static void write_registrations(Db *db, const void *data)
{
    const RegistrationWrite *write = data;
    gint64 end_order = results_last_end_order(db);
    g_autoptr(GPtrArray) changed_hands = g_ptr_array_new();
    for (guint i = 0; i < write->registrations->len; i++) {
        Registration *one = &g_array_index(write->registrations, Registration, i);
        write_one(db, write->change, one, end_order);
        if (write->change == REGISTRATION_REMOVE || *one->token_hash.text)
            g_ptr_array_add(changed_hands, one->name);
    }
    /* A name that changes hands keeps no seat, even if no daemon is there to send it away. */
    g_ptr_array_add(changed_hands, NULL);
    saved_series_unseat(db, (const char *const *)changed_hands->pdata);
}

static void free_write(void *data)
{
    RegistrationWrite *write = data;
    g_array_unref(write->registrations);
    g_free(write);
}

void store_change_registrations(Store *store, RegistrationChange change, GArray *registrations,
                                StoreDoneFunc done, void *data)
{
    static const WriteKind kind = {.apply = write_registrations, .free_data = free_write};
    RegistrationWrite write = {.change = change, .registrations = g_array_ref(registrations)};
    store_queue_write(store, &kind, g_memdup2(&write, sizeof write), done, data);
}

GArray *reader_registrations(Reader *db, GError **error)
{
    g_autoptr(GArray) registrations = registrations_new();
    db_begin_reading(db);
    sqlite3_stmt *row = DB_QUERY(db, "SELECT name, token_hash, code_hash, s.id, display"
                                     " FROM players p INDEXED BY registered_players"
                                     " LEFT JOIN lab_codes c ON c.player = p.id"
                                     " LEFT JOIN students s ON s.player = p.id"
                                     " WHERE token_hash NOT NULL ORDER BY position NULLS LAST");
    while (db_next(db, row)) {
        Registration one = {0};
        g_strlcpy(one.name, db_text(row, 0), sizeof one.name);
        g_strlcpy(one.token_hash.text, db_text(row, 1), sizeof one.token_hash.text);
        g_strlcpy(one.lab_code_hash.text, db_text(row, 2), sizeof one.lab_code_hash.text);
        if (!db_is_null(row, 3)) {
            one.id = g_strdup(db_text(row, 3));
            one.display = g_strdup(db_text(row, 4));
        }
        g_array_append_val(registrations, one);
    }
    if (db_end(db, error))
        return g_steal_pointer(&registrations);
    g_prefix_error(error, "cannot read the registered players: ");
    return NULL;
}
