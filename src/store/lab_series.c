/* Rows hold a name and not a player, so that a connection that only gave a name adds no player. */
#include "store/lab_series.h"

#include "store/match_row.h"
#include "store/queued_write.h"

typedef struct {
    guint64 connection;
    LabSeries *series;
} SeriesWrite;

/* Whether the name has all the rows that it gets in full. */
static gboolean has_all_rows(Db *db, const LabSeries *series)
{
    return DB_NUMBER(db, "SELECT id FROM lab_series WHERE name = ? LIMIT 1 OFFSET ?",
                     DB_TEXT(series->name), DB_INT(LIMIT_LAB_SERIES_PER_NAME - 1)) != 0;
}

/* Grades rest on the rows of a registered name, so none is deleted. A shared row keeps the counts,
 * the first completion and the last problem of its minute. */
static gboolean add_to_same_minute(Db *db, const LabSeries *series)
{
    const Tally *tally = &series->tally;
    DB_RUN(db,
           "UPDATE lab_series SET repeats = repeats + 1, played = played + ?1, wins = wins + ?2,"
           " losses = losses + ?3, ties = ties + ?4, ending = ?5, detail = coalesce(?6, detail),"
           " ended_at = iif(complete, ended_at, ?7) WHERE id = ("
           "  SELECT max(id) FROM (SELECT * FROM lab_series WHERE name = ?8"
           "   ORDER BY id DESC LIMIT ?9)"
           "  WHERE registered AND complete = ?10 AND started_at / 60000 = ?11 / 60000"
           "   AND ending NOT NULL AND ended_at / 60000 = ?7 / 60000)",
           DB_INT(tally->played), DB_INT(tally->wins), DB_INT(tally->losses), DB_INT(tally->ties),
           DB_TEXT(ending_name(series->ending)), DB_TEXT(series->detail),
           DB_INT(series->ended_at_ms), DB_TEXT(series->name), DB_INT(LIMIT_LAB_SERIES_PER_NAME),
           DB_INT(series->complete), DB_INT(series->started_at_ms));
    return sqlite3_changes(db_handle(db)) > 0;
}

static void prune_open_names(Db *db, const char *name, gint64 last_id)
{
    DB_RUN(db,
           "DELETE FROM lab_series WHERE id IN (SELECT id FROM lab_series"
           " WHERE name = ? AND NOT registered ORDER BY id DESC LIMIT -1 OFFSET ?)",
           DB_TEXT(name), DB_INT(LIMIT_LAB_SERIES_PER_NAME));
    /* Counting reads the whole index, so it is done only now and then. */
    if (last_id % LIMIT_LAB_SERIES_PER_NAME == 0)
        DB_RUN(db,
               "DELETE FROM lab_series WHERE id IN (SELECT id FROM lab_series"
               " WHERE NOT registered ORDER BY id DESC LIMIT -1 OFFSET ?)",
               DB_INT(LIMIT_UNREGISTERED_LAB_SERIES));
}

static void write_series(Db *db, const void *data)
{
    const SeriesWrite *write = data;
    const LabSeries *series = write->series;
    const Tally *tally = &series->tally;
    gboolean is_open = series->ending == ENDING_NONE;
    DB_RUN(db, "DELETE FROM lab_series WHERE connection = ?", DB_INT(write->connection));
    if (series->registered && !is_open && has_all_rows(db, series) &&
        add_to_same_minute(db, series))
        return;
    DB_RUN(db,
           "INSERT INTO lab_series (name, registered, started_at, ended_at, repeats, played, wins,"
           " losses, ties, dialect, ending, complete, detail, connection)"
           " VALUES (?, ?, ?, ?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_TEXT(series->name), DB_INT(series->registered), DB_INT(series->started_at_ms),
           DB_INT(series->ended_at_ms), DB_INT(tally->played), DB_INT(tally->wins),
           DB_INT(tally->losses), DB_INT(tally->ties), DB_TEXT(series->dialect),
           DB_TEXT(ending_name(series->ending)), DB_INT(series->complete), DB_TEXT(series->detail),
           is_open ? DB_INT(write->connection) : DB_NULL);
    if (!series->registered)
        prune_open_names(db, series->name, sqlite3_last_insert_rowid(db_handle(db)));
}

static void free_write(void *data)
{
    SeriesWrite *write = data;
    lab_series_free(write->series);
    g_free(write);
}

void store_save_lab_series(Store *store, guint64 connection, const LabSeries *series)
{
    static const WriteKind kind = {.apply = write_series, .free_data = free_write};
    SeriesWrite *write = g_new(SeriesWrite, 1);
    *write = (SeriesWrite){.connection = connection, .series = lab_series_copy(series)};
    store_queue_write(store, &kind, write, NULL, NULL);
}

static void abort_open_series(Db *db, const void *unused)
{
    DB_RUN(db, "UPDATE lab_series SET connection = NULL, ending = 'aborted',"
               " detail = coalesce(detail, 'the server stopped; run the client again')"
               " WHERE connection NOT NULL");
}

void store_abort_open_lab_series(Store *store)
{
    static const WriteKind kind = {.apply = abort_open_series, .free_data = g_free};
    store_queue_write(store, &kind, NULL, NULL, NULL);
}

static LabSeries *series_from_row(sqlite3_stmt *row)
{
    LabSeries *series = g_new(LabSeries, 1);
    *series = (LabSeries){
        .tally = tally_from_row(row, 0),
        .id = sqlite3_column_int64(row, 3),
        .registered = sqlite3_column_int(row, 4),
        .started_at_ms = sqlite3_column_int64(row, 5),
        .ended_at_ms = sqlite3_column_int64(row, 6),
        .repeats = sqlite3_column_int64(row, 7),
        .ending = ending_from_name(db_text(row, 8)),
        .complete = sqlite3_column_int(row, 9),
        .dialect = g_strdup(db_text(row, 10)),
        .detail = db_is_null(row, 11) ? NULL : g_strdup(db_text(row, 11)),
    };
    g_strlcpy(series->name, db_text(row, 12), sizeof series->name);
    return series;
}

GPtrArray *reader_lab_series(Reader *db, const char *name, guint64 before_id, guint most,
                             GError **error)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)lab_series_free);
    db_begin_reading(db);
    sqlite3_stmt *rows = DB_QUERY(
        db,
        "SELECT wins, losses, ties, id, registered, started_at, ended_at, repeats, ending,"
        " complete, dialect, detail, name FROM lab_series WHERE name = ? AND id < ?"
        " AND (ending NOT NULL OR detail NOT NULL) ORDER BY id DESC LIMIT ?",
        DB_TEXT(name), DB_INT(before_id ? MIN(before_id, G_MAXINT64) : G_MAXINT64), DB_INT(most));
    while (db_next(db, rows))
        g_ptr_array_add(list, series_from_row(rows));
    return db_end(db, error) ? g_steal_pointer(&list) : NULL;
}
