#include "store/db.h"

#include "base/limits.h"

#include <pthread.h>

G_DEFINE_QUARK(db_error, db_error)

struct Db {
    sqlite3 *handle;
    GHashTable *statements; /* By the address of their SQL. */
    GError *failure;
    DbCorruption *corruption;     /* Or NULL. */
    pthread_mutex_t in_use;       /* Held from db_begin_*() to db_end(). */
    pthread_mutex_t next_in_line; /* Keeps a busy thread from taking every turn. */
    gboolean has_begun;
};

/* SQLite forgets the cause of a failed commit, but its log file remembers. */
static int system_errno(sqlite3 *handle)
{
    int cause = sqlite3_system_errno(handle);
    sqlite3_file *log = NULL;
    if (!cause && sqlite3_errcode(handle) == SQLITE_IOERR)
        sqlite3_file_control(handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    if (log && log->pMethods)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

static void note_failure(Db *db)
{
    if (db->failure)
        return;
    int code = sqlite3_errcode(db->handle) & 0xff;
    int cause = system_errno(db->handle);
    const char *message = sqlite3_errmsg(db->handle);
    if (db->corruption && (code == SQLITE_CORRUPT || code == SQLITE_NOTADB))
        g_atomic_int_set(&db->corruption->is_seen, TRUE);
    if (cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
        db->failure = g_error_new(DB_ERROR, code, "%s (%s)", message, g_strerror(cause));
    else
        db->failure = g_error_new_literal(DB_ERROR, code, message);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

/* Memory statistics put one lock, shared by all threads, around each of SQLite's allocations. */
static void configure_library(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static Db *open_uri(const char *uri, int access, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_library);
    g_autoptr(Db) db = g_atomic_rc_box_new0(Db);
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    pthread_mutex_init(&db->in_use, NULL);
    pthread_mutex_init(&db->next_in_line, NULL);
    if (sqlite3_open_v2(uri, &db->handle, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL)) {
        note_failure(db);
        g_propagate_error(error, g_steal_pointer(&db->failure));
        return NULL;
    }
    sqlite3_busy_timeout(db->handle, LIMIT_DATABASE_LOCK_MS);
    return g_steal_pointer(&db);
}

Db *db_open(const char *path, DbMode mode, GError **error)
{
    static const char *const queries[] = {
        [DB_WRITE] = "",
        [DB_READ] = "",
        [DB_READ_IMMUTABLE] = "?immutable=1",
        [DB_READ_DISK_FULL] = "?readonly_shm=1",
    };
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *uri = g_strconcat("file://", escaped, queries[mode], NULL);
    return open_uri(uri, mode == DB_WRITE ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY, error);
}

Db *db_open_in_memory(GError **error)
{
    return open_uri(":memory:", SQLITE_OPEN_READWRITE, error);
}

Db *db_copy_to_temporary(Db *db, GError **error)
{
    g_autoptr(Db) copy = open_uri("", SQLITE_OPEN_READWRITE, error);
    if (!copy)
        return NULL;
    sqlite3_backup *backup = sqlite3_backup_init(copy->handle, "main", db->handle, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
        note_failure(copy);
    return db_end(copy, error) ? g_steal_pointer(&copy) : NULL;
}

Db *db_ref(Db *db)
{
    return g_atomic_rc_box_acquire(db);
}

static void close_db(void *data)
{
    Db *db = data;
    g_hash_table_unref(db->statements);
    sqlite3_close(db->handle);
    g_clear_error(&db->failure);
    g_clear_pointer(&db->corruption, g_atomic_rc_box_release);
    pthread_mutex_destroy(&db->in_use);
    pthread_mutex_destroy(&db->next_in_line);
}

void db_unref(Db *db)
{
    g_atomic_rc_box_release_full(db, close_db);
}

void db_share_corruption(Db *db, DbCorruption *corruption)
{
    db->corruption = g_atomic_rc_box_acquire(corruption);
}

sqlite3 *db_handle(const Db *db)
{
    return db->handle;
}

static int bind_value(sqlite3_stmt *statement, int index, const DbValue *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

sqlite3_stmt *db_query(Db *db, const char *sql, const DbValue *parameters)
{
    if (db->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (statement) {
        sqlite3_reset(statement);
    } else if (sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                                  NULL) == SQLITE_OK) {
        g_hash_table_insert(db->statements, (void *)sql, statement);
    } else {
        note_failure(db);
        return NULL;
    }
    int n_parameters = sqlite3_bind_parameter_count(statement);
    for (int i = 0; i < n_parameters; i++) {
        if (bind_value(statement, i + 1, &parameters[i]) != SQLITE_OK)
            note_failure(db);
    }
    return statement;
}

gboolean db_next(Db *db, sqlite3_stmt *rows)
{
    if (db->failure)
        return FALSE;
    int status = sqlite3_step(rows);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        note_failure(db);
    return status == SQLITE_ROW;
}

gint64 db_first_number(Db *db, sqlite3_stmt *rows)
{
    gint64 number = db_next(db, rows) ? sqlite3_column_int64(rows, 0) : 0;
    sqlite3_reset(rows);
    return number;
}

const char *db_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

gboolean db_is_null(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL;
}

void db_script(Db *db, const char *sql)
{
    if (!db->failure && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(db);
}

void db_damaged(Db *db, const char *format, ...)
{
    if (db->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    db->failure = g_error_new_valist(DB_ERROR, SQLITE_CORRUPT, format, arguments);
    va_end(arguments);
}

gboolean db_has_failed(const Db *db)
{
    return db->failure != NULL;
}

static void wait_for_turn(Db *db)
{
    pthread_mutex_lock(&db->next_in_line);
    pthread_mutex_lock(&db->in_use);
    pthread_mutex_unlock(&db->next_in_line);
    db->has_begun = TRUE;
}

void db_begin_reading(Db *db)
{
    wait_for_turn(db);
    DB_RUN(db, "BEGIN");
}

void db_begin_writing(Db *db)
{
    wait_for_turn(db);
    DB_RUN(db, "BEGIN IMMEDIATE");
}

gboolean db_end(Db *db, GError **error)
{
    /* A query left half read would hold its snapshot, and the log could never be reused. */
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(db->handle, each));) {
        if (sqlite3_stmt_busy(each))
            sqlite3_reset(each);
    }
    if (!sqlite3_get_autocommit(db->handle))
        DB_RUN(db, "COMMIT");
    if (!sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    GError *failure = g_steal_pointer(&db->failure);
    if (db->has_begun) {
        db->has_begun = FALSE;
        pthread_mutex_unlock(&db->in_use);
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
