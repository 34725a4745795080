#include "tools/ctl/find_state.h"

#include "daemon/control_socket.h"

#include <sys/stat.h>
#include <unistd.h>

/* Under DynamicUser the directory is a link that only root can follow. */
static gboolean exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

const char *find_state(const char *own_dir, const char *system_dir, gboolean is_root)
{
    int fd = control_socket_connect(own_dir);
    if (fd >= 0) {
        close(fd);
        return own_dir;
    }
    return exists(system_dir) && (is_root || !exists(own_dir)) ? system_dir : own_dir;
}
