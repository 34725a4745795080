#include "web/http/http_server.h"

#include "base/limits.h"
#include "base/log.h"
#include "net/listener.h"
#include "web/http/problem.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

struct HttpServer {
    Reactor *reactor;
    Listener *listener;
    Http *http;
    guint max_connections;
    GQueue asking; /* Of Visitor, oldest first: those whose request has not yet arrived. */
    GQueue served;
};

typedef struct {
    HttpServer *http_server;
    GList link;
    Connection *connection;
    GString *head; /* NULL once it is answered. */
    Response response;
    gsize n_sent; /* Of the response's bytes. */
    Timer deadline;
    Timer next_piece;
} Visitor;

static void forget(Visitor *visitor)
{
    g_queue_unlink(visitor->head ? &visitor->http_server->asking : &visitor->http_server->served,
                   &visitor->link);
    timer_stop(&visitor->deadline);
    timer_stop(&visitor->next_piece);
    if (visitor->head)
        g_string_free(visitor->head, TRUE);
    if (visitor->response.stream)
        visitor->response.stream->free(visitor->response.stream);
    g_bytes_unref(visitor->response.bytes);
    g_free(visitor);
}

static void drop(void *data)
{
    Visitor *visitor = data;
    connection_free(visitor->connection);
    forget(visitor);
}

static gboolean is_feed(const Visitor *visitor)
{
    return visitor->response.stream && visitor->response.stream->attach;
}

static void send_from_stream(Visitor *visitor)
{
    HttpStream *stream = visitor->response.stream;
    g_autoptr(GString) piece = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (!stream->next(stream, piece, &error)) {
        log_event(LOG_KIND_WARNING, "http-failed", "a download was cut short: %s", error->message);
        connection_close(visitor->connection);
        return;
    }
    gboolean is_last = piece->len == 0;
    if (visitor->response.is_chunked) {
        g_autofree char *size = g_strdup_printf("%zx\r\n", piece->len);
        g_string_append(g_string_prepend(piece, size), "\r\n");
    }
    if (is_last) {
        stream->free(stream);
        visitor->response.stream = NULL;
    }
    g_bytes_unref(visitor->response.bytes);
    visitor->response.bytes = g_string_free_to_bytes(g_steal_pointer(&piece));
    visitor->n_sent = 0;
    timer_start(&visitor->next_piece, 0);
}

/* One piece a turn, and only when the last has gone: memory stays flat, and others get theirs. */
static void send_next_piece(void *data)
{
    Visitor *visitor = data;
    gsize length = 0;
    const char *bytes = g_bytes_get_data(visitor->response.bytes, &length);
    gsize n_piece = MIN(length - visitor->n_sent, LIMIT_HTTP_PIECE_BYTES);
    if (n_piece > 0) {
        connection_send(visitor->connection, bytes + visitor->n_sent, n_piece);
        visitor->n_sent += n_piece;
    } else if (visitor->response.stream) {
        send_from_stream(visitor);
    } else {
        connection_close(visitor->connection);
    }
}

static void on_drained(void *data)
{
    Visitor *visitor = data;
    timer_start(&visitor->deadline, LIMIT_HTTP_STALL_MS);
    if (!is_feed(visitor))
        timer_start(&visitor->next_piece, 0);
}

static void answer(Visitor *visitor, Response response)
{
    g_string_free(g_steal_pointer(&visitor->head), TRUE);
    g_queue_unlink(&visitor->http_server->asking, &visitor->link);
    g_queue_push_tail_link(&visitor->http_server->served, &visitor->link);
    visitor->response = response;
    timer_start(&visitor->deadline, LIMIT_HTTP_STALL_MS);
    send_next_piece(visitor);
    if (is_feed(visitor))
        visitor->response.stream->attach(visitor->response.stream, visitor->connection);
}

/* Up to and with the blank line, which may not start before `from`; 0 if there is none yet. */
static gsize measure_head(const GString *head, gsize from)
{
    for (gsize i = from; i < MIN(head->len, LIMIT_HTTP_HEAD_BYTES); i++) {
        const char *rest = head->str + i;
        if (g_str_has_prefix(rest, "\n\n") || g_str_has_prefix(rest, "\n\r\n"))
            return i + (rest[1] == '\n' ? 2 : 3);
    }
    return 0;
}

static void on_received(void *data, const char *bytes, size_t length)
{
    Visitor *visitor = data;
    GString *head = visitor->head;
    if (!head) {
        /* A body, or a second request. Reading on would let a sender keep this thread busy. */
        connection_set_paused(visitor->connection, TRUE);
        return;
    }
    gsize searched = head->len - MIN(head->len, 2);
    g_string_append_len(head, bytes, (gssize)length);
    gsize head_length = measure_head(head, searched);
    if (g_str_has_prefix(head->str, "hello ")) {
        /* A player at the wrong port sends no blank line, and would wait in vain for a welcome. */
        g_autoptr(GError) error = NULL;
        problem(&error, PROBLEM_BAD_REQUEST, "this port speaks HTTP; players use the game port");
        answer(visitor, (Response){.bytes = http_refusal(error)});
    } else if (head_length > 0) {
        g_autoptr(GBytes) request = g_bytes_new(head->str, head_length);
        answer(visitor, http_respond(visitor->http_server->http, request));
    } else if (head->len >= LIMIT_HTTP_HEAD_BYTES) {
        g_autoptr(GError) error = NULL;
        problem(&error, PROBLEM_HEAD_TOO_LONG, "a request may be at most %d bytes long",
                LIMIT_HTTP_HEAD_BYTES);
        answer(visitor, (Response){.bytes = http_refusal(error)});
    }
}

static void on_input_ended(void *data)
{
    Visitor *visitor = data;
    if (visitor->head || is_feed(visitor))
        connection_close(visitor->connection);
}

static void on_ended(void *data, ConnectionEnd how)
{
    if (how == CONNECTION_OVERFLOWED)
        log_event(LOG_KIND_INFO, "feed-dropped", "dropped a feed that left %d KiB unread",
                  LIMIT_OUTPUT_BYTES / KIB_BYTES);
    forget(data);
}

static void turn_away(const HttpServer *http_server, int fd)
{
    g_autoptr(GError) error = NULL;
    problem(&error, PROBLEM_FULL, "all %u HTTP connections are in use",
            http_server->max_connections);
    g_autoptr(GBytes) refusal = http_refusal(error);
    send(fd, g_bytes_get_data(refusal, NULL), g_bytes_get_size(refusal), MSG_NOSIGNAL);
    shutdown(fd, SHUT_WR);
    close(fd);
}

static void on_accepted(void *data, int fd, const struct sockaddr_storage *from)
{
    static const ConnectionHandler handler = {.received = on_received,
                                              .input_ended = on_input_ended,
                                              .ended = on_ended,
                                              .drained = on_drained};
    HttpServer *http_server = data;
    if (http_server_connections(http_server) >= http_server->max_connections) {
        if (g_queue_is_empty(&http_server->asking)) {
            turn_away(http_server, fd);
            return;
        }
        /* Or connections that say nothing could keep everyone else out. */
        drop(g_queue_peek_head(&http_server->asking));
    }
    /* The kernel would otherwise hold megabytes for a reader that has stalled. */
    int most_unsent = LIMIT_HTTP_KERNEL_BYTES;
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent, sizeof most_unsent);

    g_autofree Visitor *visitor = g_new0(Visitor, 1);
    visitor->connection = connection_new(http_server->reactor, fd, &handler, visitor);
    if (!visitor->connection)
        return;
    visitor->http_server = http_server;
    visitor->head = g_string_new(NULL);
    timer_init(&visitor->deadline, reactor_timers(http_server->reactor), drop, visitor);
    timer_init(&visitor->next_piece, reactor_timers(http_server->reactor), send_next_piece,
               visitor);
    timer_start(&visitor->deadline, LIMIT_HTTP_REQUEST_MS);
    g_queue_push_tail_link(&http_server->asking, &visitor->link);
    http_server->asking.tail->data = g_steal_pointer(&visitor);
}

HttpServer *http_server_new(Reactor *reactor, int fd, guint max_connections, Http *http,
                            GError **error)
{
    g_autofree HttpServer *http_server = g_new0(HttpServer, 1);
    *http_server =
        (HttpServer){.reactor = reactor, .http = http, .max_connections = max_connections};
    http_server->listener = listener_new(reactor, fd, on_accepted, http_server, error);
    return http_server->listener ? g_steal_pointer(&http_server) : NULL;
}

void http_server_free(HttpServer *http_server)
{
    listener_free(http_server->listener);
    while (!g_queue_is_empty(&http_server->asking))
        drop(g_queue_peek_head(&http_server->asking));
    while (!g_queue_is_empty(&http_server->served))
        drop(g_queue_peek_head(&http_server->served));
    g_free(http_server);
}

guint http_server_connections(const HttpServer *http_server)
{
    return http_server->asking.length + http_server->served.length;
}
