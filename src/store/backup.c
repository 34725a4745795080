#include "base/error.h"
#include "store/files.h"
#include "store/reader_private.h"
#include "store/upkeep.h"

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
    if (db_end(db, error) && files_publish(draft, path, error))
        return TRUE;
    unlink(draft);
    return FALSE;
}

gboolean upkeep_backup(Reader *reader, const char *path, GError **error)
{
    /* SQLite would take a relative name that starts with "file:" for a URI. */
    g_autofree char *absolute = files_absolute(path);
    if (write_copy(reader->db, absolute, error))
        return TRUE;
    g_prefix_error(error, "cannot back up to %s: ", path);
    return FALSE;
}
