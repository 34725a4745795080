#include "store/restore.h"

#include "base/error.h"
#include "store/paths.h"
#include "store/schema.h"
#include "store/state_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The copy is made and checked in this folder of the state directory. */
#define DRAFT_DIR "restore.partial"

/* The database comes first. */
static const char *const store_files[] = {STATE_DATABASE_NAME, STATE_DATABASE_NAME "-wal",
                                          STATE_DATABASE_NAME "-shm",
                                          STATE_DATABASE_NAME "-journal", STATE_DAMAGE_NAME};

typedef struct {
    const char *state_dir;
    char *draft_dir;
    char *draft;
    struct stat owner; /* Of the state directory. */
} Restore;

static gboolean remove_files(const char *directory, size_t first)
{
    for (size_t i = first; i < G_N_ELEMENTS(store_files); i++) {
        g_autofree char *path = g_build_filename(directory, store_files[i], NULL);
        if (unlink(path) < 0 && errno != ENOENT)
            return FALSE;
    }
    return TRUE;
}

static void remove_directory(const char *directory)
{
    if (g_file_test(directory, G_FILE_TEST_IS_SYMLINK))
        return;
    remove_files(directory, 0);
    rmdir(directory);
}

static gboolean copy_backup(const Restore *restore, const char *backup, GError **error)
{
    g_autoptr(Db) db = database_open_backup(backup, error);
    if (!db)
        return FALSE;
    remove_directory(restore->draft_dir);
    if (mkdir(restore->draft_dir, 0700) < 0)
        return fail(error, "cannot write in %s: %s", restore->state_dir, g_strerror(errno));
    DB_RUN(db, "VACUUM INTO ?", DB_TEXT(restore->draft));
    g_autoptr(GError) cause = NULL;
    if (db_end(db, &cause))
        return TRUE;
    return fail(error, "%s (%s)",
                cause->code == SQLITE_CORRUPT ? "it is damaged" : "copying failed", cause->message);
}

static gboolean verify_draft(const Restore *restore, VerifyProgressFunc progress, void *data,
                             RestoreReport *report, GError **error)
{
    g_autoptr(Reader) reader = reader_open(restore->draft_dir, error);
    if (!reader)
        return FALSE;
    g_autoptr(VerifyReport) found = verify_store(reader, progress, data);
    report->n_matches = found->n_matches;
    return found->n_problems == 0 ||
           fail(error, "it has %" G_GUINT64_FORMAT " problem%s, such as: %s", found->n_problems,
                found->n_problems == 1 ? "" : "s", (char *)found->problems->pdata[0]);
}

/* Links and logs name matches by id, so those of the store that is replaced must not return. Nor
 * may players resume the backup's live matches, which they have long since played past. */
static gboolean adjust_draft(const Restore *restore, RestoreReport *report, GError **error)
{
    g_autoptr(Db) db = db_open(restore->draft, DB_WRITE, error);
    if (!db)
        return FALSE;
    guint64 used_below = state_dir_guess_next_id(restore->state_dir);
    db_begin_writing(db);
    gboolean is_version_1 = schema_version_of(db) == 1;
    report->next_match_id = DB_NUMBER(
        db,
        is_version_1
            ? "UPDATE marks SET next_match_id = max(next_match_id, ?) RETURNING next_match_id"
            : "UPDATE counters SET next_match_id = max(next_match_id, ?) RETURNING next_match_id",
        DB_INT(used_below));
    if (!is_version_1)
        DB_RUN(db, "UPDATE open_series SET first_seat = 'left', second_seat = 'left'");
    return db_end(db, error);
}

/* Run with sudo, this would otherwise leave files that the daemon's user cannot open. */
static gboolean give_to_owner(const Restore *restore, const char *path)
{
    return geteuid() != 0 || lchown(path, restore->owner.st_uid, restore->owner.st_gid) == 0;
}

/* Hard links take no room, and leave the store whole until the moment that it is replaced. */
static gboolean keep_old_files(const Restore *restore, RestoreReport *report, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, "replaced-%Y%m%d-%H%M%S-XXXXXX");
    g_autofree char *kept_dir = g_build_filename(restore->state_dir, name, NULL);
    gboolean is_kept = g_mkdtemp(kept_dir) != NULL;
    for (size_t i = 0; is_kept && i < G_N_ELEMENTS(store_files); i++) {
        g_autofree char *from = g_build_filename(restore->state_dir, store_files[i], NULL);
        g_autofree char *to = g_build_filename(kept_dir, store_files[i], NULL);
        is_kept = link(from, to) == 0 || errno == ENOENT;
    }
    if (!is_kept || !give_to_owner(restore, kept_dir) || !path_sync(kept_dir) ||
        !path_sync(restore->state_dir)) {
        fail(error, "cannot keep the present files in %s: %s", kept_dir, g_strerror(errno));
        remove_directory(kept_dir);
        return FALSE;
    }
    if (rmdir(kept_dir) < 0)
        report->kept_dir = g_steal_pointer(&kept_dir);
    return TRUE;
}

static gboolean replace(const Restore *restore, RestoreReport *report, GError **error)
{
    g_autofree char *path = g_build_filename(restore->state_dir, STATE_DATABASE_NAME, NULL);
    if (chmod(restore->draft, 0600) < 0 || !give_to_owner(restore, restore->draft))
        return fail(error, "cannot set the copy's owner and mode: %s", g_strerror(errno));
    if (!keep_old_files(restore, report, error) ||
        !file_rename_durably(restore->draft, path, error))
        return FALSE;
    /* Last, because after a power cut a daemon refuses an old log beside the backup, but would not
     * miss the log of the old database. */
    return (remove_files(restore->state_dir, 1) && path_sync(restore->state_dir)) ||
           fail(error, "it is in place, but the old log cannot be removed: %s", g_strerror(errno));
}

gboolean restore_store(const char *state_dir, const char *backup, VerifyProgressFunc progress,
                       void *data, RestoreReport *report, GError **error)
{
    *report = (RestoreReport){0};
    int lock_fd = state_dir_lock(state_dir, error);
    if (lock_fd < 0) {
        g_prefix_error(error, "cannot restore %s: ", backup);
        return FALSE;
    }
    g_autofree char *absolute = path_make_absolute(state_dir);
    g_autofree char *draft_dir = g_build_filename(absolute, DRAFT_DIR, NULL);
    g_autofree char *draft = g_build_filename(draft_dir, STATE_DATABASE_NAME, NULL);
    Restore restore = {.state_dir = state_dir, .draft_dir = draft_dir, .draft = draft};
    fstat(lock_fd, &restore.owner);
    gboolean is_ready = copy_backup(&restore, backup, error) &&
                        verify_draft(&restore, progress, data, report, error) &&
                        adjust_draft(&restore, report, error);
    gboolean is_restored = is_ready && replace(&restore, report, error);
    if (!is_restored)
        g_prefix_error(error, "cannot restore %s%s: ", backup,
                       is_ready ? "" : ", so nothing was changed");
    remove_directory(draft_dir);
    close(lock_fd);
    return is_restored;
}
