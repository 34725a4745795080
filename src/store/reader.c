/* Opening a reader, and the totals. */
#include "store/match_row.h"
#include "store/reader_private.h"
#include "store/schema.h"
#include "store/state_files.h"

Reader *reader_new(Db *db)
{
    Reader *reader = g_new(Reader, 1);
    reader->db = db;
    return reader;
}

/* Upgrading the store itself would shut out the release that wrote it, which may be running. */
static Db *upgraded_copy(Db *db, GError **error)
{
    g_autoptr(Db) copy = db_copy_to_temporary(db, error);
    if (copy && schema_upgrade(copy, NULL, NULL, error))
        return g_steal_pointer(&copy);
    g_prefix_error(
        error,
        "the store is from an older release, and no temporary copy of it could be upgraded: ");
    return NULL;
}

Reader *reader_open(const char *state_dir, GError **error)
{
    g_autoptr(Db) db = state_dir_open_to_read(state_dir, error);
    if (!db)
        return NULL;
    if (schema_version_of(db) < schema_current_version()) {
        Db *copy = upgraded_copy(db, error);
        return copy ? reader_new(copy) : NULL;
    }
    db_script(db, "PRAGMA temp_store = MEMORY");
    return reader_new(g_steal_pointer(&db));
}

void reader_free(Reader *reader)
{
    db_unref(reader->db);
    g_free(reader);
}

Totals reader_load_totals(Reader *reader, const GameRules *game)
{
    sqlite3_stmt *row = DB_QUERY(reader->db,
                                 "SELECT sum(first_wins), sum(second_wins), sum(ties), sum(aborted)"
                                 " FROM totals WHERE ?1 IS NULL OR game = ?1",
                                 DB_TEXT(game ? game->name : NULL));
    if (!db_next(reader->db, row))
        return (Totals){0};
    Tally of_first = tally_from_row(row, 0);
    return (Totals){
        .played = of_first.played,
        .first_wins = of_first.wins,
        .second_wins = of_first.losses,
        .ties = of_first.ties,
        .aborted = sqlite3_column_int64(row, 3),
    };
}

gboolean reader_totals(Reader *reader, const GameRules *game, Totals *totals, GError **error)
{
    db_begin_reading(reader->db);
    *totals = reader_load_totals(reader, game);
    return db_end(reader->db, error);
}
