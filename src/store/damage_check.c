/* Files are read through SQLite's own handles, because closing another descriptor of the same file
 * would drop its locks. The offsets are those of SQLite's documented file formats. */
#include "store/damage_check.h"

#include "base/limits.h"
#include "store/state_files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define INDEX_REGION_BYTES 32768
#define INDEX_LAST_FRAME 16
#define INDEX_DATABASE_PAGES 20
#define INDEX_SALT 32
#define INDEX_CHECKPOINTED 96
#define CHECKPOINT_LOCK 1
#define LOG_HEADER_BYTES 32
#define LOG_SALT 16
#define FRAME_HEADER_BYTES 24
#define FRAME_SALT 8

/* What the -shm file says that the log holds. */
typedef struct {
    guint32 salt[2]; /* New whenever the log starts again from its top. */
    guint32 n_frames;
    guint32 n_checkpointed;
    guint32 database_pages;
} LogIndex;

struct DamageCheck {
    Db *db;
    const char *path;
    const char *log_path;
    sqlite3_file *file;
    sqlite3_file *log;
    gint64 page_bytes;
    /* As of the last check. */
    LogIndex index;
    struct stat status;
    struct stat log_status;
};

static LogIndex read_index(const DamageCheck *check)
{
    volatile void *region = NULL;
    check->file->pMethods->xShmMap(check->file, 0, INDEX_REGION_BYTES, FALSE, &region);
    const volatile guint32 *words = region;
    if (!words)
        return check->index;
    return (LogIndex){.salt = {words[INDEX_SALT / 4], words[INDEX_SALT / 4 + 1]},
                      .n_frames = words[INDEX_LAST_FRAME / 4],
                      .n_checkpointed = words[INDEX_CHECKPOINTED / 4],
                      .database_pages = words[INDEX_DATABASE_PAGES / 4]};
}

DamageCheck *damage_check_new(Db *db)
{
    DamageCheck *check = g_new0(DamageCheck, 1);
    check->db = db;
    check->path = sqlite3_db_filename(db_handle(db), "main");
    check->log_path = sqlite3_filename_wal(check->path);
    sqlite3_file_control(db_handle(db), "main", SQLITE_FCNTL_FILE_POINTER, &check->file);
    sqlite3_file_control(db_handle(db), "main", SQLITE_FCNTL_JOURNAL_POINTER, &check->log);
    check->page_bytes = DB_NUMBER(db, "PRAGMA page_size");
    sqlite3_wal_autocheckpoint(db_handle(db), 0);
    check->index = read_index(check);
    stat(check->path, &check->status);
    stat(check->log_path, &check->log_status);
    return check;
}

void damage_check_free(DamageCheck *check)
{
    g_free(check);
}

/* A failure of the disk may pass, so it is not taken for damage, here or in holds(). */
static gboolean is_gone(const char *path, const struct stat *before, struct stat *now)
{
    if (stat(path, now) == 0)
        return now->st_ino != before->st_ino || now->st_dev != before->st_dev;
    *now = *before;
    return errno == ENOENT || errno == ENOTDIR;
}

static gboolean holds(sqlite3_file *file, gint64 offset, const void *bytes, int length)
{
    guint8 found[sizeof(LogIndex)];
    int status = file->pMethods->xRead(file, found, length, offset);
    return status == SQLITE_OK ? memcmp(found, bytes, length) == 0
                               : status != SQLITE_IOERR_SHORT_READ;
}

static gboolean is_same_log(const LogIndex *one, const LogIndex *other)
{
    return memcmp(one->salt, other->salt, sizeof one->salt) == 0;
}

static gboolean has_frame(const DamageCheck *check, const LogIndex *index, guint32 number)
{
    gint64 offset = LOG_HEADER_BYTES + (number - 1) * (FRAME_HEADER_BYTES + check->page_bytes);
    return holds(check->log, offset + FRAME_SALT, index->salt, sizeof index->salt);
}

static gboolean is_log_whole(const DamageCheck *check, const LogIndex *index, gint64 size)
{
    if (index->n_frames == 0)
        return TRUE;
    /* A commit to a log that has just been cut leaves it as long as ever, but with a hole. */
    guint32 earlier = is_same_log(index, &check->index) ? check->index.n_frames : 0;
    return size >= LOG_HEADER_BYTES + index->n_frames * (FRAME_HEADER_BYTES + check->page_bytes) &&
           holds(check->log, LOG_SALT, index->salt, sizeof index->salt) &&
           has_frame(check, index, index->n_frames) &&
           (!earlier || has_frame(check, index, earlier));
}

static gboolean is_checkpointed(const LogIndex *index)
{
    return index->n_frames > 0 && index->n_checkpointed == index->n_frames;
}

static gboolean shows_checkpoint(const LogIndex *before, const LogIndex *now)
{
    if (is_same_log(before, now))
        return now->n_checkpointed != before->n_checkpointed;
    /* The commit after a checkpoint starts the log again, and adds one to the salt. */
    return !is_checkpointed(before) || now->n_checkpointed > 0 ||
           GUINT32_FROM_BE(now->salt[0]) != GUINT32_FROM_BE(before->salt[0]) + 1;
}

/* A checkpoint is the only proper write to the database file, and any program may run one. */
static gboolean is_changed_by_checkpoint(const DamageCheck *check)
{
    const sqlite3_io_methods *methods = check->file->pMethods;
    if (methods->xShmLock(check->file, CHECKPOINT_LOCK, 1, SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE))
        return TRUE;
    LogIndex index = read_index(check);
    sqlite3_int64 size = 0;
    gboolean has_wrong_size = is_checkpointed(&index) &&
                              methods->xFileSize(check->file, &size) == SQLITE_OK &&
                              size != index.database_pages * check->page_bytes;
    methods->xShmLock(check->file, CHECKPOINT_LOCK, 1, SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE);
    return !has_wrong_size && shows_checkpoint(&check->index, &index);
}

static gboolean is_overwritten(const DamageCheck *check, const struct stat *now)
{
    static const guint8 wal_mode = DATABASE_WRITE_VERSION_WAL;
    const struct stat *before = &check->status;
    gboolean has_changed = now->st_size != before->st_size ||
                           now->st_mtim.tv_sec != before->st_mtim.tv_sec ||
                           now->st_mtim.tv_nsec != before->st_mtim.tv_nsec;
    return !holds(check->file, DATABASE_WRITE_VERSION_OFFSET, &wal_mode, sizeof wal_mode) ||
           (has_changed && !is_changed_by_checkpoint(check));
}

const char *damage_check_run(DamageCheck *check)
{
    LogIndex index = read_index(check);
    struct stat status;
    struct stat log_status;
    if (is_gone(check->path, &check->status, &status))
        return "the database has been deleted, moved or replaced";
    if (is_overwritten(check, &status))
        return "the database has been overwritten by another program";
    if (is_gone(check->log_path, &check->log_status, &log_status)) {
        /* What only the log holds would go with this process. */
        sqlite3_wal_checkpoint(db_handle(check->db), "main");
        return STATE_DATABASE_NAME "-wal has been deleted";
    }
    if (!is_log_whole(check, &index, log_status.st_size)) {
        /* Another program's checkpoint may have emptied the log since the index was read. */
        LogIndex again = read_index(check);
        if (memcmp(&again, &index, sizeof index) == 0)
            return STATE_DATABASE_NAME "-wal has been cut short or overwritten";
    }
    check->index = index;
    check->status = status;
    return NULL;
}

gboolean damage_check_checkpoint(DamageCheck *check)
{
    if (check->index.n_frames < LIMIT_CHECKPOINT_PAGES)
        return FALSE;
    /* One that fails may have written part of the file, which the index does not show. */
    if (sqlite3_wal_checkpoint(db_handle(check->db), "main") != SQLITE_OK)
        stat(check->path, &check->status);
    return TRUE;
}
