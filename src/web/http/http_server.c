#include "web/http/http_server.h"

#include "base/limits.h"
#include "base/log.h"
#include "net/connection.h"
#include "net/listener.h"
#include "web/http/http_error.h"
#include "web/http/response_writer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

/* The lanes of requests are named after their paths, which start with a slash. */
#define FEEDS_LANE "feeds"
#define DOWNLOADS_LANE "downloads"
#define POSTPONED_LANE "postponed"

struct HttpServer {
    Reactor *reactor;
    Listener *listener;
    GMainContext *writer_context;
    Scheduler *scheduler;
    const HttpHandler *handler;
    void *data;
    guint max_connections;
    guint n_feeds;
    /* Each HttpConnection is in one of these, oldest first. */
    GQueue reading;
    GQueue waiting; /* For their turn to be answered, or postponed. */
    GQueue responding;
    GQueue over_limit; /* Their requests are read only so that a HEAD is refused without a body. */
};

struct HttpConnection {
    HttpServer *server;
    GQueue *queue;
    GList link;
    Connection *connection;
    int fd;
    GString *received; /* NULL once the head has been read. */
    HttpRequest request;
    ResponseOptions options;
    HttpStream *stream;
    ResponseWriter *writer; /* Kept only while a download has more to come. */
    GString *output;        /* Encoded, and not yet given to the connection; or NULL. */
    gboolean has_input_ended;
    gboolean is_dropped;
    gboolean is_upgrading;
    Timer deadline;
    Timer next_piece;
    Job job; /* Answers the request, and then makes each piece of a stream. */
};

static gboolean is_feed(const HttpConnection *client)
{
    return client->stream && client->stream->attach;
}

static void end_stream(HttpConnection *client)
{
    client->server->n_feeds -= is_feed(client);
    g_clear_pointer(&client->writer, response_writer_free);
    if (client->stream)
        client->stream->free(client->stream);
    client->stream = NULL;
}

static void clear_text(GString **text)
{
    if (*text)
        g_string_free(g_steal_pointer(text), TRUE);
}

static void free_client(HttpConnection *client)
{
    g_queue_unlink(client->queue, &client->link);
    timer_stop(&client->deadline);
    timer_stop(&client->next_piece);
    scheduler_cancel(client->server->scheduler, &client->job);
    clear_text(&client->received);
    http_request_clear(&client->request);
    end_stream(client);
    clear_text(&client->output);
    g_free(client);
}

static void drop(void *data)
{
    HttpConnection *client = data;
    connection_free(client->connection);
    free_client(client);
}

static void move_to(HttpConnection *client, GQueue *queue)
{
    g_queue_unlink(client->queue, &client->link);
    client->queue = queue;
    g_queue_push_tail_link(queue, &client->link);
}

/* The kernel would otherwise hold megabytes for a reader that has stalled. */
static void limit_unsent(int fd, int most_bytes)
{
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_bytes, sizeof most_bytes);
}

static void encode_next_piece(HttpConnection *client)
{
    g_autoptr(GString) piece = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    client->output = g_string_new(NULL);
    if (client->stream->next(client->stream, piece, &error))
        response_writer_add(client->writer, piece, client->output);
    else
        log_event(LOG_KIND_WARNING, "http-failed", "a download was cut short: %s", error->message);
    if (error || piece->len == 0)
        end_stream(client);
}

static void send_events(HttpConnection *client, gsize enough)
{
    g_autoptr(GString) piece = g_string_new(NULL);
    client->stream->take(client->stream, piece, enough);
    if (piece->len > 0)
        connection_send(client->connection, piece->str, piece->len);
}

static gboolean has_few_feeds(const HttpServer *server)
{
    return server->n_feeds <= LIMIT_FEW_FEEDS;
}

/* Sends one piece, and only when the last has gone. So memory stays flat, and a reader that has
 * stalled costs nothing. */
static void send_next_piece(void *data)
{
    HttpConnection *client = data;
    if (connection_unsent_bytes(client->connection) > 0)
        return;
    if (!client->output && is_feed(client)) {
        send_events(client, has_few_feeds(client->server) ? LIMIT_HTTP_PIECE_BYTES
                                                          : LIMIT_FEED_PIECE_BYTES);
        return;
    }
    if (!client->output && client->stream)
        encode_next_piece(client);
    gsize length = client->output ? MIN(client->output->len, LIMIT_HTTP_PIECE_BYTES) : 0;
    if (length > 0)
        connection_send(client->connection, client->output->str, length);
    else
        connection_close(client->connection);
    if (client->output && g_string_erase(client->output, 0, (gssize)length)->len == 0)
        clear_text(&client->output);
}

void http_feed_wake(HttpConnection *client)
{
    if (connection_unsent_bytes(client->connection) > 0)
        return;
    if (has_few_feeds(client->server))
        timer_start(&client->next_piece, 0);
    else
        scheduler_add(client->server->scheduler, FEEDS_LANE, &client->job);
}

void http_feed_drop(HttpConnection *client)
{
    client->is_dropped = TRUE;
    timer_start(&client->deadline, 0);
}

static void hand_over(HttpConnection *client)
{
    const HttpServer *server = client->server;
    limit_unsent(client->fd, 0);
    server->handler->upgraded(server->data, connection_release_socket(client->connection),
                              &client->request.client);
    free_client(client);
}

static void on_drained(void *data)
{
    HttpConnection *client = data;
    if (client->is_dropped)
        return;
    timer_start(&client->deadline, LIMIT_HTTP_STALL_MS);
    if (client->is_upgrading)
        hand_over(client);
    else if (is_feed(client))
        http_feed_wake(client);
    else if (client->stream && !client->output)
        scheduler_add(client->server->scheduler, DOWNLOADS_LANE, &client->job);
    else
        timer_start(&client->next_piece, 0);
}

static void send_response(HttpConnection *client, const HttpResponse *response)
{
    HttpServer *server = client->server;
    GString *body = response->body;
    if (body->len > 0 && body->str[body->len - 1] != '\n')
        g_string_append_c(body, '\n'); /* For whoever reads it in a terminal. */
    if (client->queue != &server->over_limit)
        move_to(client, &server->responding);
    scheduler_cancel(server->scheduler, &client->job);
    client->job.run = send_next_piece;
    client->stream = response->stream;
    server->n_feeds += is_feed(client);
    client->output = g_string_new(NULL);
    client->writer =
        response_writer_new(server->writer_context, response, client->options, client->output);
    if (client->options.is_head || !client->stream)
        end_stream(client);
    timer_start(&client->deadline, LIMIT_HTTP_STALL_MS);
    send_next_piece(client);
    if (is_feed(client)) {
        g_clear_pointer(&client->writer, response_writer_free);
        limit_unsent(client->fd, LIMIT_FEED_KERNEL_BYTES);
        client->stream->attach(client->stream, client);
        if (client->has_input_ended)
            connection_close(client->connection);
    }
}

static void send_upgrade(HttpConnection *client)
{
    g_autofree char *head = response_for_upgrade(client->request.websocket_key);
    move_to(client, &client->server->responding);
    client->is_upgrading = TRUE;
    connection_send(client->connection, head, strlen(head));
}

static void refuse(HttpConnection *client, const GError *error)
{
    if (error->domain != HTTP_ERROR)
        log_event(LOG_KIND_WARNING, "http-failed", "cannot answer HTTP: %s", error->message);
    g_autoptr(GString) body = g_string_new(NULL);
    client->options.status = http_error_render(error, body);
    send_response(client, &(HttpResponse){.content_type = TYPE_JSON, .body = body});
}

static void answer(void *data)
{
    HttpConnection *client = data;
    const HttpServer *server = client->server;
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    HttpResponse response = {.content_type = TYPE_JSON, .body = body};
    if (!server->handler->answer(server->data, &client->request, &response, &error))
        refuse(client, error);
    else if (response.is_upgrade)
        send_upgrade(client);
    else if (!response.is_postponed)
        send_response(client, &response);
}

static gboolean fail_as_full(const HttpServer *server, GError **error)
{
    return http_fail(error, HTTP_ERROR_SERVER_FULL, "all %u HTTP connections are in use",
                     server->max_connections);
}

/* A head_length of 0 means that the head is not whole. */
static gboolean read_request(HttpConnection *client, gsize head_length, GError **error)
{
    if (client->queue == &client->server->over_limit)
        return fail_as_full(client->server, error);
    if (g_str_has_prefix(client->received->str, "hello "))
        return http_fail(error, HTTP_ERROR_BAD_REQUEST,
                         "this port speaks HTTP; players use the game port");
    if (head_length == 0)
        return http_fail(error, HTTP_ERROR_HEAD_TOO_LONG, "a request may be at most %d bytes long",
                         LIMIT_HTTP_HEAD_BYTES);
    return http_request_parse(&client->request, client->received->str, head_length, error);
}

/* Requests share a lane if their paths start with the same segment. */
static void wait_for_turn(HttpConnection *client)
{
    const char *path = client->request.path;
    g_autofree char *lane = g_strndup(path, 1 + strcspn(path + 1, "/"));
    move_to(client, &client->server->waiting);
    timer_start(&client->deadline, LIMIT_HTTP_STALL_MS);
    scheduler_add(client->server->scheduler, lane, &client->job);
}

void http_server_retry_postponed(HttpServer *server)
{
    for (GList *link = server->waiting.head; link; link = link->next)
        scheduler_add(server->scheduler, POSTPONED_LANE, &((HttpConnection *)link->data)->job);
}

static void on_deadline(void *data)
{
    HttpConnection *client = data;
    g_autoptr(GError) error = NULL;
    if (client->queue != &client->server->waiting) {
        drop(client);
        return;
    }
    http_fail(&error, HTTP_ERROR_UNAVAILABLE, "the answer is not ready yet; ask again in a minute");
    refuse(client, error);
}

static void on_head(HttpConnection *client, gsize head_length)
{
    const HttpHandler *handler = client->server->handler;
    const HttpRequest *request = &client->request;
    g_autoptr(GError) error = NULL;
    gboolean is_read = read_request(client, head_length, &error);
    /* Even a request that could not be parsed may show that it is a HEAD. */
    client->options = (ResponseOptions){
        .status = 200,
        .is_head = request->method ? g_str_equal(request->method, "HEAD")
                                   : g_str_has_prefix(client->received->str, "HEAD "),
        .is_http_1_0 = request->is_http_1_0};
    clear_text(&client->received);
    if (!is_read)
        refuse(client, error);
    else if (handler->is_urgent && handler->is_urgent(request))
        answer(client);
    else
        wait_for_turn(client);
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
        on_head(client, head_length);
}

static void on_input_ended(void *data)
{
    HttpConnection *client = data;
    client->has_input_ended = TRUE;
    if (client->received || is_feed(client))
        connection_close(client->connection);
}

static void on_ended(void *data, ConnectionEnd how)
{
    free_client(data);
}

/* Returns the queue for one more connection. */
static GQueue *make_room(HttpServer *server)
{
    if (http_server_connections(server) < server->max_connections)
        return &server->reading;
    if (server->waiting.length > server->reading.length) {
        /* Otherwise a client that asks faster than it is answered could keep everyone else out. */
        HttpConnection *oldest = g_queue_peek_head(&server->waiting);
        g_autoptr(GError) error = NULL;
        fail_as_full(server, &error);
        refuse(oldest, error);
        drop(oldest);
        return &server->reading;
    }
    if (server->reading.length > 0) {
        /* Otherwise connections that send nothing could keep everyone else out. */
        drop(g_queue_peek_head(&server->reading));
        return &server->reading;
    }
    if (server->over_limit.length >= LIMIT_HTTP_REFUSED_CONNECTIONS) {
        HttpConnection *oldest = g_queue_peek_head(&server->over_limit);
        if (oldest->received)
            on_head(oldest, 0);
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
    limit_unsent(fd, LIMIT_HTTP_KERNEL_BYTES);

    HttpConnection *client = g_new0(HttpConnection, 1);
    client->connection = connection_new(server->reactor, fd, &handler, client);
    if (!client->connection) {
        g_free(client);
        return;
    }
    client->server = server;
    client->received = g_string_new(NULL);
    client->fd = fd;
    client->request.client = *from;
    getsockname(fd, (struct sockaddr *)&client->request.server,
                &(socklen_t){sizeof client->request.server});
    client->job = (Job){.run = answer, .data = client};
    timer_init(&client->deadline, reactor_timers(server->reactor), on_deadline, client);
    timer_init(&client->next_piece, reactor_timers(server->reactor), send_next_piece, client);
    timer_start(&client->deadline, LIMIT_HTTP_REQUEST_MS);
    client->queue = make_room(server);
    client->link.data = client;
    g_queue_push_tail_link(client->queue, &client->link);
}

HttpServer *http_server_new(Reactor *reactor, int fd, guint max_connections,
                            const HttpHandler *handler, void *data, GError **error)
{
    g_autofree HttpServer *server = g_new0(HttpServer, 1);
    *server = (HttpServer){
        .reactor = reactor, .handler = handler, .data = data, .max_connections = max_connections};
    server->listener = listener_new(reactor, fd, on_accepted, server, error);
    if (!server->listener)
        return NULL;
    server->scheduler = scheduler_new(reactor, handler->is_busy, data);
    server->writer_context = g_main_context_new();
    return g_steal_pointer(&server);
}

/* A feed gets a last piece, so that it hears how its matches ended. */
static void drop_all(GQueue *queue)
{
    while (queue->length > 0) {
        HttpConnection *client = g_queue_peek_head(queue);
        if (is_feed(client) &&
            connection_unsent_bytes(client->connection) < LIMIT_FEED_PIECE_BYTES) {
            limit_unsent(client->fd, LIMIT_HTTP_KERNEL_BYTES);
            send_events(client, LIMIT_OUTPUT_BYTES - LIMIT_HTTP_PIECE_BYTES);
        }
        drop(client);
    }
}

void http_server_free(HttpServer *server)
{
    listener_free(server->listener);
    drop_all(&server->reading);
    drop_all(&server->waiting);
    drop_all(&server->responding);
    drop_all(&server->over_limit);
    scheduler_free(server->scheduler);
    g_main_context_unref(server->writer_context);
    g_free(server);
}

guint http_server_connections(const HttpServer *server)
{
    return server->reading.length + server->waiting.length + server->responding.length;
}
