#include "tools/check/wire.h"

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

void wire_init(Wire *wire, int fd, gboolean trace)
{
    int on = 1;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    *wire =
        (Wire){.fd = fd, .trace = trace, .input = g_string_new(NULL), .latest = g_string_new(NULL)};
}

void wire_clear(Wire *wire)
{
    close(wire->fd);
    g_string_free(wire->input, TRUE);
    g_string_free(wire->latest, TRUE);
    g_queue_clear_full(&wire->transcript, g_free);
}

static void record(Wire *wire, char *line)
{
    if (wire->trace)
        fprintf(stderr, "%s\n", line);
    g_queue_push_tail(&wire->transcript, line);
    if (wire->transcript.length > LIMIT_CHECK_TRANSCRIPT_LINES)
        g_free(g_queue_pop_head(&wire->transcript));
}

static void record_bytes(Wire *wire, const char *verb, const char *bytes, size_t length)
{
    g_autofree char *escaped = line_for_trace(bytes, length);
    record(wire, g_strdup_printf("%-8s \"%s\"", verb, escaped));
}

void wire_send(Wire *wire, const char *message)
{
    record_bytes(wire, "sent", message, strlen(message));
    /* A whole exam fits in the socket's buffer, so this cannot be cut short. */
    send(wire->fd, message, strlen(message), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void wire_hang_up(Wire *wire)
{
    record(wire, g_strdup("hung up"));
    shutdown(wire->fd, SHUT_WR);
}

gint64 wire_now_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

gboolean wire_await(int fd, gint64 deadline_ms)
{
    struct pollfd wait = {.fd = fd, .events = POLLIN};
    int n_ready = 0;
    do {
        n_ready = poll(&wait, 1, (int)MAX(deadline_ms - wire_now_ms(), 0));
    } while (n_ready < 0 && errno == EINTR);
    return n_ready > 0;
}

gboolean wire_is_full(const Wire *wire)
{
    return wire->input->len > LIMIT_LINE_BYTES;
}

gboolean wire_receive(Wire *wire, gint64 deadline_ms)
{
    if (wire->has_ended || wire_is_full(wire) || !wire_await(wire->fd, deadline_ms))
        return FALSE;
    char bytes[LIMIT_LINE_BYTES];
    ssize_t length = recv(wire->fd, bytes, sizeof bytes, 0);
    if (length <= 0) {
        wire->has_ended = TRUE;
        record(wire, g_strdup("closed"));
        return TRUE;
    }
    record_bytes(wire, "received", bytes, (size_t)length);
    if (wire->input->len == 0)
        wire->first_read = (size_t)length;
    g_string_append_len(wire->input, bytes, length);
    g_string_append_len(g_string_truncate(wire->latest, 0), wire->input->str,
                        (gssize)wire->input->len);
    return TRUE;
}

void wire_await_close(Wire *wire, gint64 deadline_ms)
{
    char byte = 0;
    if (wire_await(wire->fd, deadline_ms) && recv(wire->fd, &byte, 1, MSG_PEEK) <= 0)
        wire_receive(wire, deadline_ms);
}
