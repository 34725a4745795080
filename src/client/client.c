/* Drives an engine over a socket. */
#include "client/client.h"

#include "client/engine.h"
#include "net/connection.h"
#include "net/socket.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <unistd.h>

struct Client {
    Reactor *reactor;
    Engine *engine;
    Address address;
    gboolean is_lab;
    int adopted_fd; /* Until the engine dials; else -1. */
    GCancellable *dialling;
    Connection *connection;
    Timer wake;
    ClientListener listener;
    void *data;
    ClientTraceFunc trace;
    void *trace_data;
    gboolean is_telling;
    gboolean is_freed; /* By the listener, while we were telling it something. */
};

/* Lookups and connecting block, so a thread does them. */
typedef struct {
    Address address;
    int fd;
} Dial;

static void tell_events(void *data)
{
    Client *client = data;
    client->is_telling = TRUE;
    for (const ClientEvent *event;
         !client->is_freed && (event = engine_next_event(client->engine));)
        client->listener(client->data, event);
    client->is_telling = FALSE;
    if (client->is_freed) {
        client_free(client);
        return;
    }
    gint64 due_ms = engine_due_ms(client->engine);
    if (due_ms == TIME_NEVER)
        timer_stop(&client->wake);
    else
        timer_start(&client->wake, due_ms - timers_now_ms(reactor_timers(client->reactor)));
}

static void on_received(void *data, const char *bytes, size_t length)
{
    Client *client = data;
    engine_feed(client->engine, bytes, length);
    tell_events(client);
}

static void on_input_ended(void *data)
{
    Client *client = data;
    engine_disconnected(client->engine, "the host closed the connection");
    tell_events(client);
}

static void on_ended(void *data, ConnectionEnd how)
{
    Client *client = data;
    client->connection = NULL;
    engine_disconnected(client->engine, how == CONNECTION_OVERFLOWED
                                            ? "the host has stopped reading"
                                            : "the connection broke");
    tell_events(client);
}

static void take_socket(Client *client, int fd)
{
    static const ConnectionHandler handler = {
        .received = on_received, .input_ended = on_input_ended, .ended = on_ended};
    client->connection = connection_new(client->reactor, fd, &handler, client);
    if (client->connection)
        engine_connected(client->engine);
    else
        engine_disconnected(client->engine, g_strerror(errno));
}

static void dial_free(void *data)
{
    Dial *dial = data;
    if (dial->fd >= 0)
        close(dial->fd);
    g_free(dial);
}

static void dial_in_thread(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    Dial *dial = data;
    GError *error = NULL;
    dial->fd = socket_connect(&dial->address, &error);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

static void on_dialled(GObject *source, GAsyncResult *result, void *data)
{
    GTask *task = G_TASK(result);
    if (g_cancellable_is_cancelled(g_task_get_cancellable(task)))
        return; /* The client may be gone. */
    Client *client = data;
    Dial *dial = g_task_get_task_data(task);
    g_autoptr(GError) error = NULL;
    g_clear_object(&client->dialling);
    if (g_task_propagate_boolean(task, &error))
        take_socket(client, g_steal_fd(&dial->fd));
    else
        engine_disconnected(client->engine, error->message);
    tell_events(client);
}

static void start_dialling(void *data)
{
    Client *client = data;
    if (client->adopted_fd >= 0) {
        take_socket(client, g_steal_fd(&client->adopted_fd));
        return;
    }
    Dial *dial = g_new(Dial, 1);
    *dial = (Dial){.address = client->address, .fd = -1};
    client->dialling = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, client->dialling, on_dialled, client);
    g_task_set_task_data(task, dial, dial_free);
    g_task_run_in_thread(task, dial_in_thread);
}

static void hang_up(void *data)
{
    Client *client = data;
    g_cancellable_cancel(client->dialling);
    g_clear_object(&client->dialling);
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
    Client *client = data;
    if (client->trace)
        client->trace(client->trace_data, line);
    else
        fprintf(stderr, "%s\n", line);
}

static Client *client_new(Reactor *reactor, int fd, const ClientOptions *options,
                          ClientListener listener, void *data)
{
    static const EngineDriver driver = {
        .dial = start_dialling, .hang_up = hang_up, .send = send_message, .trace = trace_message};
    Client *client = g_new(Client, 1);
    *client = (Client){
        .reactor = reactor,
        .engine = engine_new(options, fd < 0, reactor_timers(reactor), &driver, client),
        .address = options->address,
        .is_lab = options->dialect != NULL,
        .adopted_fd = fd,
        .listener = listener,
        .data = data,
    };
    timer_init(&client->wake, reactor_timers(reactor), tell_events, client);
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
    hang_up(client);
    timer_stop(&client->wake);
    client->is_freed = TRUE;
    if (client->is_telling)
        return;
    engine_free(client->engine);
    g_free(client);
}

void client_trace_to(Client *client, ClientTraceFunc func, void *data)
{
    client->trace = func;
    client->trace_data = data;
}

static void ask(Client *client, Request request)
{
    engine_request(client->engine, &request);
    timer_start(&client->wake, 0);
}

static void answer_challenge(Client *client, RequestKind kind, const char *name)
{
    Request request = {.kind = kind};
    g_strlcpy(request.name, name, sizeof request.name);
    g_strcanon(request.name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '?');
    ask(client, request);
}

void client_play(Client *client, const Seek *seek)
{
    ask(client, (Request){.kind = REQUEST_PLAY, .seek = *seek});
}

void client_again(Client *client)
{
    ask(client, (Request){.kind = REQUEST_AGAIN});
}

void client_accept(Client *client, const char *name)
{
    answer_challenge(client, REQUEST_ACCEPT, name);
}

void client_decline(Client *client, const char *name)
{
    answer_challenge(client, REQUEST_DECLINE, name);
}

void client_cancel(Client *client)
{
    ask(client, (Request){.kind = REQUEST_CANCEL});
}

const char *client_move(Client *client, Move move)
{
    timer_start(&client->wake, 0);
    return engine_move(client->engine, move);
}

void client_resign(Client *client)
{
    ask(client, (Request){.kind = REQUEST_RESIGN});
}

void client_watch(Client *client, guint64 match_id)
{
    ask(client, (Request){.kind = REQUEST_WATCH, .match_id = match_id});
}

void client_unwatch(Client *client)
{
    ask(client, (Request){.kind = REQUEST_UNWATCH});
}

void client_who(Client *client)
{
    ask(client, (Request){.kind = REQUEST_WHO});
}

void client_quit(Client *client)
{
    ask(client, (Request){.kind = REQUEST_QUIT});
}

ClientState client_state(const Client *client)
{
    return engine_state(client->engine);
}

gboolean client_is_lab(const Client *client)
{
    return client->is_lab;
}

const char *client_name(const Client *client)
{
    return engine_standing(client->engine)->name;
}

const Match *client_match(const Client *client)
{
    const Standing *standing = engine_standing(client->engine);
    return standing->has_match ? &standing->match : NULL;
}

Seat client_seat(const Client *client)
{
    return engine_standing(client->engine)->seat;
}

gboolean client_is_to_move(const Client *client)
{
    return engine_standing(client->engine)->is_to_move;
}

const SeriesStats *client_stats(const Client *client)
{
    return &engine_standing(client->engine)->series;
}

Tally client_totals(const Client *client)
{
    return engine_standing(client->engine)->totals;
}
