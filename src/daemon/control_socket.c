#include "daemon/control_socket.h"

#include "base/name.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_NAME "control.sock"

char *control_socket_path(const char *state_dir)
{
    return g_build_filename(state_dir, SOCKET_NAME, NULL);
}

static gboolean listen_at(int fd, const struct sockaddr_un *address)
{
    unlink(address->sun_path);
    /* The file takes its mode from the socket, so it is never open to others, even briefly. */
    return fchmod(fd, 0600) == 0 &&
           bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 &&
           listen(fd, SOMAXCONN) == 0;
}

static gboolean connect_to(int fd, const struct sockaddr_un *address)
{
    struct timeval timeout = {.tv_sec = LIMIT_CONTROL_ANSWER_MS / SECOND_MS};
    return setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0 &&
           setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) == 0 &&
           connect(fd, (const struct sockaddr *)address, sizeof *address) == 0;
}

static int open_socket(const char *state_dir, gboolean (*attach)(int, const struct sockaddr_un *))
{
    int directory = open(state_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return -1;
    /* An address holds only 107 bytes. A longer path is reached through the descriptor. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_autofree char *path = control_socket_path(state_dir);
    if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_NAME,
                   directory);

    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    gboolean is_attached = fd >= 0 && attach(fd, &address);
    int cause = errno;
    close(directory);
    if (fd >= 0 && !is_attached)
        close(fd);
    errno = cause;
    return is_attached ? fd : -1;
}

int control_socket_listen(const char *state_dir)
{
    return open_socket(state_dir, listen_at);
}

int control_socket_connect(const char *state_dir)
{
    return open_socket(state_dir, connect_to);
}

gboolean control_check_name(const char *name, GError **error)
{
    if (name_check(name, error))
        return TRUE;
    g_autofree char *quoted = text_quote(name, -1);
    g_prefix_error(error, "%s: ", quoted);
    return FALSE;
}
