/* Runs a ClientProtocol over a socket. */
#include "client/client.h"

#include "client/protocol.h"
#include "net/connection.h"
#include "net/socket.h"
#include "net/tls.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <unistd.h>

struct Client {
    Reactor *reactor;
    ClientProtocol *protocol;
    Address address;
    char *ca_file;
    gboolean is_lab;
    gboolean owes_distrust_warning; /* Once for each connection that is lost. */
    int adopted_fd;                 /* From client_adopt(), until it is used; else -1. */
    GCancellable *connecting;
    Connection *connection;
    Timer wake;
    ClientListener listener;
    void *data;
    gboolean is_dispatching;
    gboolean is_freed; /* The listener freed the client during an event. */
};

/* Lookups and connecting block, so a thread does them. */
typedef struct {
    Address address;
    char *ca_file;
    int fd;
    TlsSession *tls;
} ConnectAttempt;

static void dispatch_events(void *data)
{
    Client *client = data;
    client->is_dispatching = TRUE;
    for (const ClientEvent *event;
         !client->is_freed && (event = protocol_next_event(client->protocol));)
        client->listener(client->data, event);
    client->is_dispatching = FALSE;
    if (client->is_freed) {
        client_free(client);
        return;
    }
    gint64 due_ms = protocol_due_ms(client->protocol);
    if (due_ms == TIME_NEVER)
        timer_stop(&client->wake);
    else
        timer_start(&client->wake, due_ms - timers_now_ms(reactor_timers(client->reactor)));
}

static void on_received(void *data, const char *bytes, size_t length)
{
    Client *client = data;
    protocol_feed(client->protocol, bytes, length);
    dispatch_events(client);
}

static void on_input_ended(void *data)
{
    Client *client = data;
    protocol_disconnected(client->protocol, "the host closed the connection");
    dispatch_events(client);
}

static void on_ended(void *data, ConnectionEnd how)
{
    Client *client = data;
    client->connection = NULL;
    protocol_disconnected(client->protocol, how == CONNECTION_OVERFLOWED
                                                ? "the host has stopped reading"
                                                : "the connection broke");
    dispatch_events(client);
}

static void take_socket(Client *client, int fd, TlsSession **tls)
{
    static const ConnectionHandler handler = {
        .received = on_received, .input_ended = on_input_ended, .ended = on_ended};
    client->connection = connection_new(client->reactor, fd, &handler, client);
    if (client->connection && tls && *tls)
        tls_attach(client->connection, g_steal_pointer(tls));
    if (client->connection)
        protocol_connected(client->protocol);
    else
        protocol_disconnected(client->protocol, g_strerror(errno));
}

static void attempt_free(void *data)
{
    ConnectAttempt *attempt = data;
    if (attempt->fd >= 0)
        close(attempt->fd);
    g_clear_pointer(&attempt->tls, tls_session_free);
    g_free(attempt->ca_file);
    g_free(attempt);
}

static void connect_in_thread(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    ConnectAttempt *attempt = data;
    GError *error = NULL;
    attempt->fd = socket_connect(&attempt->address, &error);
    if (!error && attempt->address.is_tls)
        attempt->tls = tls_connect(attempt->fd, &attempt->address, attempt->ca_file, &error);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

/* Other failures of a reconnection pass by themselves, but this one needs someone to act. */
static void warn_of_distrust(Client *client, const GError *error)
{
    if (!client->owes_distrust_warning || !g_error_matches(error, TLS_ERROR, TLS_ERROR_DISTRUSTED))
        return;
    client->owes_distrust_warning = FALSE;
    protocol_explain_reconnecting(client->protocol, error->message);
}

static void on_connect_done(GObject *source, GAsyncResult *result, void *data)
{
    GTask *task = G_TASK(result);
    if (g_cancellable_is_cancelled(g_task_get_cancellable(task)))
        return; /* The client may be gone. */
    Client *client = data;
    ConnectAttempt *attempt = g_task_get_task_data(task);
    g_autoptr(GError) error = NULL;
    g_clear_object(&client->connecting);
    if (g_task_propagate_boolean(task, &error)) {
        client->owes_distrust_warning = TRUE;
        take_socket(client, g_steal_fd(&attempt->fd), &attempt->tls);
    } else {
        warn_of_distrust(client, error);
        protocol_disconnected(client->protocol, error->message);
    }
    dispatch_events(client);
}

static void start_connecting(void *data)
{
    Client *client = data;
    if (client->adopted_fd >= 0) {
        take_socket(client, g_steal_fd(&client->adopted_fd), NULL);
        return;
    }
    ConnectAttempt *attempt = g_new(ConnectAttempt, 1);
    *attempt = (ConnectAttempt){
        .address = client->address, .ca_file = g_strdup(client->ca_file), .fd = -1};
    client->connecting = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, client->connecting, on_connect_done, client);
    g_task_set_task_data(task, attempt, attempt_free);
    g_task_run_in_thread(task, connect_in_thread);
}

static void disconnect(void *data)
{
    Client *client = data;
    g_cancellable_cancel(client->connecting);
    g_clear_object(&client->connecting);
    g_clear_pointer(&client->connection, connection_free);
    if (client->adopted_fd >= 0)
        close(g_steal_fd(&client->adopted_fd));
}

static void send_message(void *data, const char *bytes, size_t length)
{
    Client *client = data;
    if (client->connection)
        connection_send(client->connection, bytes, length);
}

static void trace_message(void *data, const char *line)
{
    fprintf(stderr, "%s\n", line);
}

static Client *client_new(Reactor *reactor, int fd, const ClientOptions *options,
                          ClientListener listener, void *data)
{
    static const ClientTransport transport = {.connect = start_connecting,
                                              .disconnect = disconnect,
                                              .send = send_message,
                                              .trace = trace_message};
    Client *client = g_new(Client, 1);
    *client = (Client){
        .reactor = reactor,
        .protocol = protocol_new(options, fd < 0, reactor_timers(reactor), &transport, client),
        .address = options->address,
        .ca_file = g_strdup(options->ca_file),
        .is_lab = options->dialect != NULL,
        .adopted_fd = fd,
        .listener = listener,
        .data = data,
    };
    timer_init(&client->wake, reactor_timers(reactor), dispatch_events, client);
    timer_start(&client->wake, 0);
    return client;
}

Client *client_connect(Reactor *reactor, const ClientOptions *options, ClientListener listener,
                       void *data)
{
    return client_new(reactor, -1, options, listener, data);
}

Client *client_adopt(Reactor *reactor, int fd, const ClientOptions *options,
                     ClientListener listener, void *data)
{
    return client_new(reactor, fd, options, listener, data);
}

void client_free(Client *client)
{
    disconnect(client);
    timer_stop(&client->wake);
    client->is_freed = TRUE;
    if (client->is_dispatching)
        return;
    protocol_free(client->protocol);
    g_free(client->ca_file);
    g_free(client);
}

static void ask(Client *client, ClientRequest request)
{
    protocol_request(client->protocol, &request);
    timer_start(&client->wake, 0);
}

static void answer_challenge(Client *client, ClientRequestKind kind, const char *name)
{
    ClientRequest request = {.kind = kind};
    g_strlcpy(request.name, name, sizeof request.name);
    g_strcanon(request.name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '?');
    ask(client, request);
}

void client_play(Client *client, const Seek *seek)
{
    ask(client, (ClientRequest){.kind = REQUEST_PLAY, .seek = *seek});
}

void client_again(Client *client)
{
    ask(client, (ClientRequest){.kind = REQUEST_AGAIN});
}

void client_accept(Client *client, const char *name)
{
    answer_challenge(client, REQUEST_ACCEPT, name);
}

void client_decline(Client *client, const char *name)
{
    answer_challenge(client, REQUEST_DECLINE, name);
}

const char *client_move(Client *client, Move move)
{
    timer_start(&client->wake, 0);
    return protocol_move(client->protocol, move);
}

void client_resign(Client *client)
{
    ask(client, (ClientRequest){.kind = REQUEST_RESIGN});
}

void client_watch(Client *client, guint64 match_id)
{
    ask(client, (ClientRequest){.kind = REQUEST_WATCH, .match_id = match_id});
}

void client_unwatch(Client *client)
{
    ask(client, (ClientRequest){.kind = REQUEST_UNWATCH});
}

void client_who(Client *client)
{
    ask(client, (ClientRequest){.kind = REQUEST_WHO});
}

void client_quit(Client *client)
{
    ask(client, (ClientRequest){.kind = REQUEST_QUIT});
}

ClientState client_state(const Client *client)
{
    return protocol_state(client->protocol);
}

gboolean client_is_lab(const Client *client)
{
    return client->is_lab;
}

const char *client_name(const Client *client)
{
    return protocol_play_state(client->protocol)->name;
}

const Match *client_match(const Client *client)
{
    const PlayState *play = protocol_play_state(client->protocol);
    return play->has_match ? &play->match : NULL;
}

Seat client_seat(const Client *client)
{
    return protocol_play_state(client->protocol)->seat;
}

gboolean client_is_to_move(const Client *client)
{
    return protocol_play_state(client->protocol)->is_to_move;
}

const SeriesStats *client_stats(const Client *client)
{
    return &protocol_play_state(client->protocol)->series;
}

char *client_describe_finish(const char *name, const char *tournament, const ClientEvent *event)
{
    if (event->rank == 0)
        return g_strdup_printf("The operator has cancelled %s, so %s has no rank.", tournament,
                               name);
    return g_strdup_printf("%s %s %s: rank %u, with %.15g point%s.", name,
                           event->rank == 1 ? "won" : "finished", tournament, event->rank,
                           event->points, event->points == 1 ? "" : "s");
}
