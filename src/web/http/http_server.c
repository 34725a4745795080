#include "web/http/http_server.h"

#include "base/limits.h"
#include "base/log.h"
#include "net/listener.h"
#include "web/http/http_error.h"
#include "web/http/response_writer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

struct HttpServer {
    Reactor *reactor;
    Listener *listener;
    GMainContext *writer_context;
    HttpHandler handler;
    void *data;
    guint max_connections;
    /* Each HttpConnection is in one of these, oldest first. */
    GQueue reading;
    GQueue responding;
    GQueue over_limit; /* Their requests are read only so that a HEAD is refused without a body. */
};

typedef struct {
    HttpServer *server;
    GQueue *queue;
    GList link;
    Connection *connection;
    GString *received; /* NULL once the response has begun. */
    HttpStream *stream;
    ResponseWriter *writer; /* Kept only while a download has more to come. */
    GString *output;        /* Encoded, and not yet given to the connection. */
    Timer deadline;
    Timer next_piece;
} HttpConnection;

static void end_stream(HttpConnection *client)
{
    g_clear_pointer(&client->writer, response_writer_free);
    if (client->stream)
        client->stream->free(client->stream);
    client->stream = NULL;
}

static void free_client(HttpConnection *client)
{
    g_queue_unlink(client->queue, &client->link);
    timer_stop(&client->deadline);
    timer_stop(&client->next_piece);
    if (client->received)
        g_string_free(client->received, TRUE);
    end_stream(client);
    g_string_free(client->output, TRUE);
    g_free(client);
}

static void drop(void *data)
{
    HttpConnection *client = data;
    connection_free(client->connection);
    free_client(client);
}

static gboolean is_feed(const HttpConnection *client)
{
    return client->stream && client->stream->attach;
}

static void encode_next_piece(HttpConnection *client)
{
    g_autoptr(GString) piece = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (client->stream->next(client->stream, piece, &error))
        response_writer_add(client->writer, piece, client->output);
    else
        log_event(LOG_KIND_WARNING, "http-failed", "a download was cut short: %s", error->message);
    if (error || piece->len == 0)
        end_stream(client);
}

/* Sends one piece a turn, and only when the last has gone. So memory stays flat, and one download
 * does not hold up the others. */
static void send_next_piece(void *data)
{
    HttpConnection *client = data;
    if (client->output->len == 0 && client->stream)
        encode_next_piece(client);
    gsize length = MIN(client->output->len, LIMIT_HTTP_PIECE_BYTES);
    if (length > 0)
        connection_send(client->connection, client->output->str, length);
    else
        connection_close(client->connection);
    g_string_erase(client->output, 0, (gssize)length);
}

static void on_drained(void *data)
{
    HttpConnection *client = data;
    timer_start(&client->deadline, LIMIT_HTTP_STALL_MS);
    if (!is_feed(client))
        timer_start(&client->next_piece, 0);
}

static void send_response(HttpConnection *client, const HttpResponse *response,
                          ResponseOptions options)
{
    g_string_free(g_steal_pointer(&client->received), TRUE);
    if (client->queue == &client->server->reading) {
        g_queue_unlink(client->queue, &client->link);
        client->queue = &client->server->responding;
        g_queue_push_tail_link(client->queue, &client->link);
    }
    client->stream = response->stream;
    client->writer =
        response_writer_new(client->server->writer_context, response, options, client->output);
    if (options.is_head || !client->stream)
        end_stream(client);
    timer_start(&client->deadline, LIMIT_HTTP_STALL_MS);
    send_next_piece(client);
    if (is_feed(client)) {
        g_clear_pointer(&client->writer, response_writer_free);
        client->stream->attach(client->stream, client->connection);
    }
}

/* A head_length of 0 means that the head is not whole. */
static gboolean read_request(const HttpConnection *client, gsize head_length, HttpRequest *request,
                             GError **error)
{
    if (client->queue == &client->server->over_limit)
        return http_fail(error, HTTP_ERROR_SERVER_FULL, "all %u HTTP connections are in use",
                         client->server->max_connections);
    if (g_str_has_prefix(client->received->str, "hello "))
        return http_fail(error, HTTP_ERROR_BAD_REQUEST,
                         "this port speaks HTTP; players use the game port");
    if (head_length == 0)
        return http_fail(error, HTTP_ERROR_HEAD_TOO_LONG, "a request may be at most %d bytes long",
                         LIMIT_HTTP_HEAD_BYTES);
    return http_request_parse(request, client->received->str, head_length, error);
}

static void respond(HttpConnection *client, gsize head_length)
{
    const HttpServer *server = client->server;
    g_auto(HttpRequest) request = {0};
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    HttpResponse response = {.content_type = TYPE_JSON, .body = body};
    ResponseOptions options = {.status = 200};
    if (!read_request(client, head_length, &request, &error) ||
        !server->handler(server->data, &request, &response, &error)) {
        if (error->domain != HTTP_ERROR)
            log_event(LOG_KIND_WARNING, "http-failed", "cannot answer HTTP: %s", error->message);
        response = (HttpResponse){.content_type = TYPE_JSON, .body = body};
        options.status = http_error_render(error, body);
    }
    if (body->len > 0 && body->str[body->len - 1] != '\n')
        g_string_append_c(body, '\n'); /* For whoever reads it in a terminal. */
    /* Even a request that could not be parsed may show that it is a HEAD. */
    options.is_head = request.method ? g_str_equal(request.method, "HEAD")
                                     : g_str_has_prefix(client->received->str, "HEAD ");
    options.is_http_1_0 = request.is_http_1_0;
    send_response(client, &response, options);
}

/* Counts the blank line too. Returns 0 while that has not arrived. */
static gsize measure_head(const GString *received, gsize n_searched)
{
    gsize end = MIN(received->len, LIMIT_HTTP_HEAD_BYTES);
    for (gsize i = n_searched - MIN(n_searched, 2); i < end; i++) {
        const char *rest = received->str + i;
        if (g_str_has_prefix(rest, "\n\n") || g_str_has_prefix(rest, "\n\r\n"))
            return i + (rest[1] == '\n' ? 2 : 3);
    }
    return 0;
}

static void on_received(void *data, const char *bytes, size_t length)
{
    HttpConnection *client = data;
    GString *received = client->received;
    if (!received) {
        /* This is a body or a second request. Reading on would keep this thread busy. */
        connection_set_paused(client->connection, TRUE);
        return;
    }
    g_string_append_len(received, bytes, (gssize)length);
    gsize head_length = measure_head(received, received->len - length);
    /* A player at the wrong port sends no blank line, and would wait in vain for a welcome. */
    if (head_length > 0 || received->len >= LIMIT_HTTP_HEAD_BYTES ||
        g_str_has_prefix(received->str, "hello "))
        respond(client, head_length);
}

static void on_input_ended(void *data)
{
    HttpConnection *client = data;
    if (client->received || is_feed(client))
        connection_close(client->connection);
}

static void on_ended(void *data, ConnectionEnd how)
{
    if (how == CONNECTION_OVERFLOWED)
        log_event(LOG_KIND_INFO, "feed-dropped", "dropped a feed that left %d KiB unread",
                  LIMIT_OUTPUT_BYTES / KIB_BYTES);
    free_client(data);
}

/* Returns the queue for one more connection. */
static GQueue *make_room(HttpServer *server)
{
    if (http_server_connections(server) < server->max_connections)
        return &server->reading;
    if (server->reading.length > 0) {
        /* Otherwise connections that send nothing could keep everyone else out. */
        drop(g_queue_peek_head(&server->reading));
        return &server->reading;
    }
    if (server->over_limit.length >= LIMIT_HTTP_REFUSED_CONNECTIONS) {
        HttpConnection *oldest = g_queue_peek_head(&server->over_limit);
        if (oldest->received)
            respond(oldest, 0);
        drop(oldest);
    }
    return &server->over_limit;
}

static void on_accepted(void *data, int fd, const struct sockaddr_storage *from)
{
    static const ConnectionHandler handler = {.received = on_received,
                                              .input_ended = on_input_ended,
                                              .ended = on_ended,
                                              .drained = on_drained};
    HttpServer *server = data;
    /* The kernel would otherwise hold megabytes for a reader that has stalled. */
    int most_unsent = LIMIT_HTTP_KERNEL_BYTES;
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent, sizeof most_unsent);

    HttpConnection *client = g_new0(HttpConnection, 1);
    client->connection = connection_new(server->reactor, fd, &handler, client);
    if (!client->connection) {
        g_free(client);
        return;
    }
    client->server = server;
    client->received = g_string_new(NULL);
    client->output = g_string_new(NULL);
    timer_init(&client->deadline, reactor_timers(server->reactor), drop, client);
    timer_init(&client->next_piece, reactor_timers(server->reactor), send_next_piece, client);
    timer_start(&client->deadline, LIMIT_HTTP_REQUEST_MS);
    client->queue = make_room(server);
    client->link.data = client;
    g_queue_push_tail_link(client->queue, &client->link);
}

HttpServer *http_server_new(Reactor *reactor, int fd, guint max_connections, HttpHandler handler,
                            void *data, GError **error)
{
    g_autofree HttpServer *server = g_new0(HttpServer, 1);
    *server = (HttpServer){
        .reactor = reactor, .handler = handler, .data = data, .max_connections = max_connections};
    server->listener = listener_new(reactor, fd, on_accepted, server, error);
    if (!server->listener)
        return NULL;
    server->writer_context = g_main_context_new();
    return g_steal_pointer(&server);
}

static void drop_all(GQueue *queue)
{
    while (queue->length > 0)
        drop(g_queue_peek_head(queue));
}

void http_server_free(HttpServer *server)
{
    listener_free(server->listener);
    drop_all(&server->reading);
    drop_all(&server->responding);
    drop_all(&server->over_limit);
    g_main_context_unref(server->writer_context);
    g_free(server);
}

guint http_server_connections(const HttpServer *server)
{
    return server->reading.length + server->responding.length;
}
