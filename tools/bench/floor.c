/* bench-floor: the least that a server can spend on bench-load. It makes the daemon's reads and
 * writes, of about the same sizes, with no rules, no clocks, no checks and no disk. */
#include "base/limits.h"
#include "net/socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#define MOST_EVENTS 1024
#define MOVES_PER_MATCH 9

#define START "start match=10000 game=tictactoe seat=first first=bench10a second=bench10b\n"
#define TURN "turn match=10000 ply=4 position=XOX.O.... legal=4,6,7,8,9 time=600000\n"
#define MOVED "moved match=10000 ply=4 seat=first move=4\n"
#define OVER "over match=10000 result=tie winner=none reason=rules\n"
#define OFFER "offer from=bench10a\n"

/* Connections pair up in the order that they come. */
typedef struct {
    int fds[2];
    int n_moves;
    int n_ready;
} SocketPair;

#define SAY(fd, literal) send(fd, literal, sizeof(literal) - 1, MSG_NOSIGNAL)

static void on_move(SocketPair *pair)
{
    int mover = pair->n_moves++ % 2;
    SAY(pair->fds[mover], MOVED);
    if (pair->n_moves < MOVES_PER_MATCH) {
        SAY(pair->fds[!mover], MOVED TURN);
        return;
    }
    SAY(pair->fds[!mover], MOVED);
    /* In writes of their own, as from the daemon, where they wait for the disk. */
    SAY(pair->fds[0], OVER);
    SAY(pair->fds[1], OVER);
}

static void on_ready(SocketPair *pair, int fd)
{
    if (++pair->n_ready < 2)
        return;
    gboolean is_first = fd == pair->fds[0];
    pair->n_ready = pair->n_moves = 0;
    if (is_first) {
        SAY(pair->fds[0], OFFER START TURN);
        SAY(pair->fds[1], START);
    } else {
        SAY(pair->fds[0], START TURN);
        SAY(pair->fds[1], OFFER START);
    }
}

static void serve(SocketPair *pair, int fd)
{
    char bytes[LIMIT_READ_BYTES];
    if (recv(fd, bytes, sizeof bytes, 0) <= 0)
        close(fd);
    else if (bytes[0] == 'm')
        on_move(pair);
    else
        on_ready(pair, fd);
}

static void watch(int epoll_fd, int fd)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event);
}

static void admit(int epoll_fd, int fd, SocketPair **by_fd, SocketPair **unfilled)
{
    int on = 1;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    watch(epoll_fd, fd);
    SocketPair *pair = by_fd[fd] = *unfilled ? *unfilled : g_new0(SocketPair, 1);
    pair->fds[*unfilled != NULL] = fd;
    *unfilled = *unfilled ? NULL : pair;
}

int main(void)
{
    g_autoptr(GError) error = NULL;
    int listen_fd = socket_listen(&(Address){.host = DEFAULT_HOST}, "nothing", &error);
    if (listen_fd < 0) {
        fprintf(stderr, "bench-floor: %s\n", error->message);
        return EXIT_FAILURE;
    }
    printf("listening for players on %s:%u\n", DEFAULT_HOST, socket_local_address(listen_fd).port);
    fflush(stdout);

    SocketPair **by_fd = g_new0(SocketPair *, socket_raise_descriptor_limit());
    SocketPair *unfilled = NULL;
    int epoll_fd = epoll_create1(0);
    watch(epoll_fd, listen_fd);
    for (;;) {
        struct epoll_event events[MOST_EVENTS];
        int n_events = epoll_wait(epoll_fd, events, MOST_EVENTS, -1);
        for (int i = 0; i < n_events; i++) {
            int fd = events[i].data.fd;
            if (fd != listen_fd)
                serve(by_fd[fd], fd);
            else if ((fd = accept(listen_fd, NULL, NULL)) >= 0)
                admit(epoll_fd, fd, by_fd, &unfilled);
        }
    }
}
