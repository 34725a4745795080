#include "store/state_files.h"

#include "base/error.h"
#include "base/limits.h"
#include "store/paths.h"
#include "store/schema.h"
#include "store/verify.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RESTORE_ADVICE                                                                             \
    "restore a backup with noughtsctl restore FILE, or move the damaged file away to start afresh"
#define LARGEST_BELIEVED_ID (G_GINT64_CONSTANT(1) << 48)

int state_dir_lock(const char *state_dir, GError **error)
{
    int fd = -1;
    if (g_mkdir_with_parents(state_dir, 0700) == 0)
        fd = open(state_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        fail(error, "cannot use %s as the state directory: %s", state_dir, g_strerror(errno));
        return -1;
    }
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    if (errno == EWOULDBLOCK)
        fail(error,
             "the state directory %s is in use: a noughtsd or noughts-arena is already running "
             "and has locked it; stop that program first, unless you meant another --state-dir",
             state_dir);
    else
        fail(error, "cannot lock the state directory %s: %s", state_dir, g_strerror(errno));
    close(fd);
    return -1;
}

static char *database_path(const char *state_dir)
{
    g_autofree char *path = g_build_filename(state_dir, STATE_DATABASE_NAME, NULL);
    return path_make_absolute(path);
}

/* -1 with errno set if there is no such file. */
static gint64 file_size(const char *path, const char *suffix)
{
    g_autofree char *name = g_strconcat(path, suffix, NULL);
    struct stat status;
    return stat(name, &status) == 0 ? status.st_size : -1;
}

/* Only a report of corruption may advise moving the file away. Any other failure may be a fault of
 * ours or of the machine's, and the data may be sound. */
static gboolean explain(const char *path, const GError *cause, GError **error)
{
    if (cause->code == SQLITE_NOTADB)
        return fail(error, "%s is damaged, or is not a database; " RESTORE_ADVICE, path);
    if (cause->code == SQLITE_CORRUPT)
        return fail(error, "%s is damaged (%s); " RESTORE_ADVICE, path, cause->message);
    g_set_error(error, cause->domain, cause->code, "cannot open %s: %s", path, cause->message);
    return FALSE;
}

static gboolean end_or_explain(Db *db, const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return db_end(db, &cause) || explain(path, cause, error);
}

static Db *open_ours(const char *path, DbMode mode, GError **error)
{
    /* Asked first, as SQLite deletes a log that it finds beside an empty file. */
    if (file_size(path, "") == 0) {
        fail(error, "%s is damaged (the file is empty); " RESTORE_ADVICE, path);
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(Db) db = db_open(path, mode, &cause);
    if (!db) {
        explain(path, cause, error);
        return NULL;
    }
    gint64 application = DB_NUMBER(db, "PRAGMA application_id");
    gint64 version = schema_version_of(db);
    if (!end_or_explain(db, path, error))
        return NULL;
    if (application != SCHEMA_APPLICATION_ID)
        fail(error, "%s is not a Noughts database; choose another --state-dir", path);
    else if (version < 1)
        fail(error, "%s is damaged (it has no schema version); " RESTORE_ADVICE, path);
    else if (version > schema_current_version())
        fail(error,
             "%s has schema version %" G_GINT64_FORMAT ", from a newer release; this one knows "
             "up to version %" G_GINT64_FORMAT ": upgrade Noughts",
             path, version, schema_current_version());
    else
        return g_steal_pointer(&db);
    return NULL;
}

/* A backup that was copied over a crashed database would have that one's log played into it. */
static gboolean has_foreign_log(const char *path)
{
    int fd = file_size(path, "-wal") > 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return FALSE;
    guint8 write_version = 0;
    gboolean is_foreign = pread(fd, &write_version, 1, DATABASE_WRITE_VERSION_OFFSET) == 1 &&
                          write_version == DATABASE_WRITE_VERSION_WAL - 1;
    close(fd);
    return is_foreign;
}

static DbMode mode_to_inspect(const char *path)
{
    return file_size(path, "-wal") <= 0 || has_foreign_log(path) ? DB_READ_IMMUTABLE : DB_READ;
}

static void ignore_progress(void *data, const char *stage, guint64 done, guint64 total)
{
}

/* An older copy of the file with a newer log can be sound to SQLite, yet have wrong results. */
static gboolean verify_all(Db *db, const char *path, GError **error)
{
    g_autoptr(VerifyReport) report = verify_store(db, ignore_progress, NULL);
    return report->n_problems == 0 ||
           fail(error,
                "%s is damaged (%s); " RESTORE_ADVICE
                "; to use it as it is, remove " STATE_DAMAGE_NAME " beside it",
                path, (char *)report->problems->pdata[0]);
}

/* Read-only, because merely closing a writable connection moves the log into the file. */
static gboolean inspect(const char *path, gboolean was_damaged, GError **error)
{
    if (has_foreign_log(path))
        return fail(error,
                    "%s-wal is the log of another database than the one beside it; after restoring "
                    "a backup by hand, move the log away, or run noughtsctl restore %s",
                    path, path);
    g_autoptr(Db) db = open_ours(path, mode_to_inspect(path), error);
    if (!db)
        return FALSE;
    db_begin_reading(db);
    schema_check_columns(db);
    if (DB_NUMBER(db, schema_version_of(db) == 1 ? "SELECT count(*) FROM marks"
                                                 : "SELECT count(*) FROM counters") != 1)
        db_damaged(db, "the record of match ids is gone");
    DB_NUMBER(db, "SELECT max(id) FROM matches");
    /* Reading every page of a larger file would slow the start; that is left to `verify`.
     * The pragma gets no argument, which SQLite 3.46 and later would take for a table's name. */
    if (file_size(path, "") <= LIMIT_CHECKED_AT_START_BYTES &&
        !DB_NUMBER(db, "SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1"))
        db_damaged(db, "it fails SQLite's integrity check");
    gboolean must_verify = was_damaged && schema_version_of(db) == schema_current_version();
    return end_or_explain(db, path, error) && (!must_verify || verify_all(db, path, error));
}

static gboolean write_empty_tables(const char *path, GError **error)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail(error, "%s", g_strerror(errno));
    close(fd);
    g_autoptr(Db) db = db_open(path, DB_WRITE, error);
    if (!db)
        return FALSE;
    db_script(db, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
    return schema_migrate(db, error);
}

/* Under another name until it is whole, so that an empty database is always a damaged one. */
static gboolean create(const char *path, GError **error)
{
    if (file_size(path, "-wal") > 0)
        return fail(error,
                    "%s is missing, but its log %s-wal is there; put the database back, or remove "
                    "the log to start afresh",
                    path, path);
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    if (write_empty_tables(draft, error) && file_rename_durably(draft, path, error))
        return TRUE;
    unlink(draft);
    g_prefix_error(error, "cannot create %s: ", path);
    return FALSE;
}

Db *state_dir_open_to_write(const char *state_dir, UpgradeProgressFunc report, void *data,
                            GError **error)
{
    g_autofree char *path = database_path(state_dir);
    gboolean is_missing = access(path, F_OK) < 0 && errno == ENOENT;
    gboolean was_damaged = state_dir_marked_next_id(state_dir) > 0;
    if (!(is_missing ? create(path, error) : inspect(path, was_damaged, error)))
        return NULL;
    g_autoptr(Db) db = open_ours(path, DB_WRITE, error);
    if (!db)
        return NULL;
    db_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                  "PRAGMA cache_size = -8192;"
                  "PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 16777216");
    gboolean is_old = schema_version_of(db) < schema_current_version();
    if (!db_end(db, error)) {
        g_prefix_error(error, "cannot open %s for writing: ", path);
        return NULL;
    }
    if (is_old && !schema_upgrade(db, report, data, error)) {
        g_prefix_error(error, "cannot upgrade %s, which is left as it was: ", path);
        return NULL;
    }
    if (is_old && !report)
        fprintf(stderr, "upgraded the database in %s; older releases cannot open it\n", state_dir);
    /* Only after the upgrade, which sorts every match. */
    db_script(db, "PRAGMA temp_store = MEMORY");
    return g_steal_pointer(&db);
}

void state_dir_mark_damaged(const char *state_dir, guint64 next_id, const char *why)
{
    g_autofree char *path = g_build_filename(state_dir, STATE_DAMAGE_NAME, NULL);
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT "\n%s\n", next_id, why);
    g_file_set_contents_full(
        path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, NULL);
}

guint64 state_dir_marked_next_id(const char *state_dir)
{
    g_autofree char *path = g_build_filename(state_dir, STATE_DAMAGE_NAME, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoull(text, NULL, 10) : 0;
}

void state_dir_clear_mark(const char *state_dir)
{
    g_autofree char *path = g_build_filename(state_dir, STATE_DAMAGE_NAME, NULL);
    unlink(path);
}

guint64 state_dir_guess_next_id(const char *state_dir)
{
    static const char *const queries[] = {"SELECT next_match_id FROM counters",
                                          "SELECT next_match_id FROM marks",
                                          "SELECT max(id) + 1 FROM matches"};
    guint64 next_id = state_dir_marked_next_id(state_dir);
    g_autofree char *path = database_path(state_dir);
    g_autoptr(Db) db = open_ours(path, mode_to_inspect(path), NULL);
    for (size_t i = 0; db && i < G_N_ELEMENTS(queries); i++) {
        gint64 found = DB_NUMBER(db, queries[i]);
        /* A damaged page may hold any number. */
        if (db_end(db, NULL) && found > 0 && found < LARGEST_BELIEVED_ID)
            next_id = MAX(next_id, (guint64)found);
    }
    return next_id;
}

Db *database_open_backup(const char *path, GError **error)
{
    g_autofree char *absolute = path_make_absolute(path);
    if (access(absolute, R_OK) < 0) {
        fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR)) {
        fail(error, "it is not a file; name one that noughtsctl backup wrote");
        return NULL;
    }
    g_autoptr(Db) db = db_open(
        absolute, file_size(absolute, "") ? mode_to_inspect(absolute) : DB_READ_IMMUTABLE, error);
    if (!db)
        return NULL;
    gint64 application = DB_NUMBER(db, "PRAGMA application_id");
    gint64 version = schema_version_of(db);
    if (!db_end(db, error))
        g_prefix_error(error, "it is damaged, or is not a backup: ");
    else if (application != SCHEMA_APPLICATION_ID || version < 1)
        fail(error, "it is not a Noughts database");
    else if (version > schema_current_version())
        fail(error, "it is from a newer release; upgrade Noughts");
    else
        return g_steal_pointer(&db);
    return NULL;
}

Db *state_dir_open_to_read(const char *state_dir, GError **error)
{
    g_autofree char *path = database_path(state_dir);
    if (access(path, R_OK) < 0) {
        fail(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(Db) db = open_ours(path, DB_READ, &cause);
    /* A full disk is just when a backup is wanted. */
    if (g_error_matches(cause, DB_ERROR, SQLITE_IOERR))
        db = open_ours(path, DB_READ_DISK_FULL, NULL);
    if (!db)
        g_propagate_error(error, g_steal_pointer(&cause));
    else
        db_script(db, "PRAGMA temp_store = MEMORY");
    return g_steal_pointer(&db);
}

Reader *reader_open(const char *state_dir, GError **error)
{
    g_autoptr(Db) db = state_dir_open_to_read(state_dir, error);
    if (!db || schema_version_of(db) == schema_current_version())
        return g_steal_pointer(&db);
    /* Upgrading the store itself would shut out the release that wrote it, which may be running. */
    g_autoptr(Db) copy = db_copy_to_temporary(db, error);
    if (copy && schema_upgrade(copy, NULL, NULL, error))
        return g_steal_pointer(&copy);
    g_prefix_error(error,
                   "cannot upgrade a temporary copy of the older database in %s: ", state_dir);
    return NULL;
}

void reader_free(Reader *reader)
{
    db_unref(reader);
}
