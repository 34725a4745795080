/* An SQLite connection, for this folder only. Statements are prepared once, and after a failure
 * later calls do nothing until db_end() reports it, so callers check once a transaction. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

/* The codes are SQLite's primary result codes. */
#define DB_ERROR db_error_quark()
GQuark db_error_quark(void);

typedef struct Db Db;

typedef enum {
    DB_WRITE,
    DB_READ,
    DB_READ_IMMUTABLE, /* Of a file that nobody has open. Creates no -wal or -shm file beside it. */
    DB_READ_DISK_FULL, /* Keeps the log's index in memory, where its -shm file cannot grow. */
} DbMode;

/* The file must exist, and its path be absolute. */
Db *db_open(const char *path, DbMode mode, GError **error);
/* An empty database with no file. */
Db *db_open_in_memory(GError **error);
/* The copy has a file with no name, which goes when it is closed. */
Db *db_copy_to_temporary(Db *db, GError **error);

/* Threads may share a connection if each uses it only within a transaction; they take turns. */
Db *db_ref(Db *db);
void db_unref(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_unref)

/* Where the connections to one file leave word that SQLite has found it corrupt. It is an atomic
 * reference-counted box, which db_share_corruption() takes a reference to. */
typedef struct {
    gint is_seen;
} DbCorruption;

void db_share_corruption(Db *db, DbCorruption *corruption);

sqlite3 *db_handle(const Db *db);

typedef struct {
    int type;
    union {
        gint64 integer;
        double real;
        const char *text; /* Must outlive the statement's run. NULL is SQL's. */
    };
} DbValue;

#define DB_INT(value) ((DbValue){.type = SQLITE_INTEGER, .integer = (gint64)(value)})
#define DB_REAL(value) ((DbValue){.type = SQLITE_FLOAT, .real = (value)})
#define DB_TEXT(value) ((DbValue){.type = SQLITE_TEXT, .text = (value)})
#define DB_NULL ((DbValue){.type = SQLITE_NULL})

/* The SQL is a constant, whose address finds the prepared statement; DbValue parameters follow. */
#define DB_QUERY(db, sql, ...) db_query(db, sql, (const DbValue[]){DB_NULL, __VA_ARGS__} + 1)
#define DB_RUN(db, ...) ((void)db_next(db, DB_QUERY(db, __VA_ARGS__)))
/* The first column of the first row; 0 if there is none. */
#define DB_NUMBER(db, ...) db_first_number(db, DB_QUERY(db, __VA_ARGS__))

sqlite3_stmt *db_query(Db *db, const char *sql, const DbValue *parameters);
/* FALSE after the last row, and after any failure. */
gboolean db_next(Db *db, sqlite3_stmt *rows);
gint64 db_first_number(Db *db, sqlite3_stmt *rows);
/* "" for NULL. */
const char *db_text(sqlite3_stmt *row, int column);
gboolean db_is_null(sqlite3_stmt *row, int column);

/* Statements that run once. */
void db_script(Db *db, const char *sql);

/* For rows that SQLite can read but that make no sense. */
void db_damaged(Db *db, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean db_has_failed(const Db *db);

void db_begin_reading(Db *db);
void db_begin_writing(Db *db);
/* Commits the transaction, if there is one; after a failure, rolls back and reports it. */
gboolean db_end(Db *db, GError **error);
