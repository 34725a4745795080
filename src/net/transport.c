#include "net/transport.h"

#include <sys/socket.h>

static ssize_t plain_receive(void *state, int fd, char *bytes, size_t size)
{
    return recv(fd, bytes, size, 0);
}

static ssize_t plain_send(void *state, int fd, const char *bytes, size_t length)
{
    return send(fd, bytes, length, MSG_NOSIGNAL);
}

static int plain_shutdown(void *state, int fd)
{
    return shutdown(fd, SHUT_WR);
}

const Transport plain_transport = {
    .receive = plain_receive, .send = plain_send, .shutdown = plain_shutdown};
