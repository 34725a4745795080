#include "store/paths.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

gboolean path_sync(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FALSE;
    gboolean synced = fsync(fd) == 0;
    close(fd);
    return synced;
}

gboolean file_rename_durably(const char *draft, const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    if (path_sync(draft) && rename(draft, path) == 0 && path_sync(directory))
        return TRUE;
    return fail(error, "%s", g_strerror(errno));
}

char *path_make_absolute(const char *path)
{
    g_autofree char *here = g_path_is_absolute(path) ? g_strdup("/") : g_get_current_dir();
    return g_build_filename(here, path, NULL);
}
