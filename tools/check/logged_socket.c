#include "tools/check/logged_socket.h"

#include "base/limits.h"
#include "proto/line.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

void sock_init(LoggedSocket *sock, int fd, gboolean trace)
{
    int on = 1;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    *sock = (LoggedSocket){
        .fd = fd, .trace = trace, .input = g_string_new(NULL), .latest = g_string_new(NULL)};
}

void sock_clear(LoggedSocket *sock)
{
    close(sock->fd);
    g_string_free(sock->input, TRUE);
    g_string_free(sock->latest, TRUE);
    g_queue_clear_full(&sock->transcript, g_free);
}

static void record(LoggedSocket *sock, char *line)
{
    if (sock->trace)
        fprintf(stderr, "%s\n", line);
    g_queue_push_tail(&sock->transcript, line);
    if (sock->transcript.length > LIMIT_CHECK_TRANSCRIPT_LINES)
        g_free(g_queue_pop_head(&sock->transcript));
}

static void record_bytes(LoggedSocket *sock, const char *verb, const char *bytes, size_t length)
{
    g_autofree char *escaped = line_for_trace(bytes, length);
    record(sock, g_strdup_printf("%-8s \"%s\"", verb, escaped));
}

void sock_send(LoggedSocket *sock, const char *message)
{
    record_bytes(sock, "sent", message, strlen(message));
    if (sock->record)
        transcript_add(sock->record, SIDE_HOST, monotonic_ms(), message, strlen(message));
    /* A whole test fits in the socket's buffer, so this cannot be cut short. */
    send(sock->fd, message, strlen(message), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void sock_hang_up(LoggedSocket *sock)
{
    record(sock, g_strdup("hung up"));
    shutdown(sock->fd, SHUT_WR);
}

gint64 monotonic_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

gboolean await_readable(int fd, gint64 deadline_ms)
{
    struct pollfd wait = {.fd = fd, .events = POLLIN};
    int n_ready = 0;
    do {
        n_ready = poll(&wait, 1, (int)MAX(deadline_ms - monotonic_ms(), 0));
    } while (n_ready < 0 && errno == EINTR);
    return n_ready > 0;
}

gboolean sock_is_full(const LoggedSocket *sock)
{
    return sock->input->len > LIMIT_LINE_BYTES;
}

gboolean sock_receive(LoggedSocket *sock, gint64 deadline_ms)
{
    if (sock->has_ended || sock_is_full(sock) || !await_readable(sock->fd, deadline_ms))
        return FALSE;
    char bytes[LIMIT_LINE_BYTES];
    ssize_t length = recv(sock->fd, bytes, sizeof bytes, 0);
    if (length <= 0) {
        sock->has_ended = TRUE;
        record(sock, g_strdup("closed"));
        return TRUE;
    }
    record_bytes(sock, "received", bytes, (size_t)length);
    if (sock->record)
        transcript_add(sock->record, SIDE_CLIENT, monotonic_ms(), bytes, (size_t)length);
    if (sock->input->len == 0)
        sock->first_read = (size_t)length;
    g_string_append_len(sock->input, bytes, length);
    g_string_append_len(g_string_truncate(sock->latest, 0), sock->input->str,
                        (gssize)sock->input->len);
    return TRUE;
}

void sock_await_close(LoggedSocket *sock, gint64 deadline_ms)
{
    char byte = 0;
    if (await_readable(sock->fd, deadline_ms) && recv(sock->fd, &byte, 1, MSG_PEEK) <= 0)
        sock_receive(sock, deadline_ms);
}
