#include "store/backup.h"

#include "base/error.h"
#include "store/paths.h"
#include "store/state_files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean write_copy(Db *db, const char *path, GError **error)
{
    struct stat status;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, "a directory of that name already exists; name a new file in it");
    if (lstat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode)))
        return fail(error, "it already exists; name a new file, or remove it first");
    g_autofree char *draft = g_strconcat(path, ".partial-XXXXXX", NULL);
    int fd = g_mkstemp(draft);
    if (fd < 0)
        return fail(error, "%s", g_strerror(errno));
    close(fd);
    DB_RUN(db, "VACUUM INTO ?", DB_TEXT(draft));
    if (db_end(db, error) && file_rename_durably(draft, path, error))
        return TRUE;
    /* SQLite leaves its journal behind when it cannot roll the copy back. */
    g_autofree char *journal = g_strconcat(draft, "-journal", NULL);
    unlink(journal);
    unlink(draft);
    return FALSE;
}

gboolean backup_store(const char *state_dir, const char *path, GError **error)
{
    if (state_dir_marked_next_id(state_dir) > 0)
        return fail(error,
                    "no backup was made, because the server found its database damaged; "
                    "%s/" STATE_DAMAGE_NAME " says why, and what to do",
                    state_dir);
    g_autoptr(Db) db = state_dir_open_to_read(state_dir, error);
    if (!db)
        return FALSE;
    /* SQLite would take a relative name that starts with "file:" for a URI. */
    g_autofree char *absolute = path_make_absolute(path);
    if (write_copy(db, absolute, error))
        return TRUE;
    g_prefix_error(error, "cannot back up to %s: ", path);
    return FALSE;
}
