/* One player's socket, joined to its protocol session. */
#include "server/server_private.h"

#include "base/log.h"
#include "net/connection.h"
#include "store/lab_series.h"

typedef struct {
    Server *server;
    Connection *connection;
    Session *session;
    char *label;
    char *origin;
    guint64 serial;
    gint64 opened_at_ms; /* Since 1970. */
    GList link;
} PlayerConnection;

static void note(void *data, const char *event, const char *text)
{
    log_event(LOG_KIND_INFO, event, "%s: %s", ((PlayerConnection *)data)->label, text);
}

static void trace(void *data, gboolean is_sent, const char *text)
{
    log_event(LOG_KIND_TRACE, "trace", "%s %s %s", ((PlayerConnection *)data)->label,
              is_sent ? "<" : ">", text);
}

static void send_bytes(void *data, const char *bytes, size_t length)
{
    connection_send(((PlayerConnection *)data)->connection, bytes, length);
}

static void close_connection(void *data)
{
    connection_close(((PlayerConnection *)data)->connection);
}

static void set_paused(void *data, gboolean paused)
{
    connection_set_paused(((PlayerConnection *)data)->connection, paused);
}

static void refused(void *data, Refusal refusal)
{
    ((PlayerConnection *)data)->server->metrics.refusals[refusal]++;
}

static void series_changed(void *data, const LabSeries *series)
{
    const PlayerConnection *player = data;
    LabSeries timed = *series;
    timed.started_at_ms = player->opened_at_ms;
    timed.ended_at_ms = g_get_real_time() / 1000;
    store_save_lab_series(player->server->store, player->serial, &timed);
}

static const SessionDriver session_driver = {
    .send = send_bytes,
    .close = close_connection,
    .set_paused = set_paused,
    .note = note,
    .trace = trace,
    .refused = refused,
    .series_changed = series_changed,
};

static void received(void *data, const char *bytes, size_t length)
{
    session_feed(((PlayerConnection *)data)->session, bytes, length);
}

static void input_ended(void *data)
{
    session_end_input(((PlayerConnection *)data)->session);
}

static void ended(void *data, ConnectionEnd how)
{
    PlayerConnection *player = data;
    Server *server = player->server;
    if (how == CONNECTION_OVERFLOWED)
        note(player, "not-reading", "closed: it does not read what it is sent");
    if (server->settings.trace)
        log_event(LOG_KIND_TRACE, "trace", "%s closed", player->label);
    session_free(player->session);
    if (player->origin)
        admission_release(server, player->origin);
    g_queue_unlink(&server->connections, &player->link);
    g_free(player->label);
    g_free(player->origin);
    g_free(player);
}

static const ConnectionHandler connection_handler = {
    .received = received,
    .input_ended = input_ended,
    .ended = ended,
};

gboolean player_connection_open(Server *server, const AcceptedSocket *accepted)
{
    PlayerConnection *player = g_new0(PlayerConnection, 1);
    player->connection = connection_new(server->reactor, accepted->fd, &connection_handler, player);
    if (!player->connection) {
        g_free(player);
        return FALSE;
    }
    player->server = server;
    player->label = g_strdup(accepted->label);
    player->origin = g_strdup(accepted->origin);
    player->link.data = player;
    g_queue_push_tail_link(&server->connections, &player->link);
    player->serial = ++server->metrics.connections_accepted;
    player->opened_at_ms = g_get_real_time() / 1000;
    server_publish_metrics(server);
    if (server->settings.trace)
        log_event(LOG_KIND_TRACE, "trace", "%s connected", player->label);

    SessionSettings settings = {
        .kind = accepted->kind,
        .dialect = accepted->dialect,
        .default_game = server->settings.default_game,
        .host_name = server->settings.host_name,
        .notices = &server->lab_notices,
        .seed = rng_next(&server->session_seeds),
        .trace = server->settings.trace,
    };
    player->session = session_new(server->hub, &settings, &session_driver, player);
    return TRUE;
}

void player_connections_say_goodbye(Server *server)
{
    for (GList *link = server->connections.head; link; link = link->next)
        session_dismiss(((PlayerConnection *)link->data)->session);
}

void player_connections_close_now(Server *server)
{
    for (PlayerConnection *player = NULL; (player = g_queue_peek_head(&server->connections));) {
        connection_free(player->connection);
        ended(player, CONNECTION_CLOSED);
    }
}
