/* One player's socket, joined to its protocol session. */
#include "server/server_private.h"

#include "base/log.h"
#include "net/connection.h"
#include "net/websocket.h"
#include "store/lab_series.h"

/* A connection past a limit, which may stay only if it soon claims a seat that is kept for it. */
typedef struct {
    GList link;
    Timer timer;
} Trial;

typedef struct {
    Server *server;
    Connection *connection;
    Session *session;
    char *label;
    char *origin;
    char *address;
    char name[NAME_SIZE]; /* Empty until it has given one. */
    gboolean lacks_required_tls;
    guint64 serial;
    gint64 opened_at_ms; /* Since 1970. */
    GList link;
    Trial *trial; /* Usually NULL. */
} PlayerConnection;

static void note(void *data, const char *event, const char *text)
{
    const PlayerConnection *player = data;
    LogClient client = {.name = player->name, .address = player->address};
    log_client_event(LOG_KIND_INFO, event, client, "%s: %s", player->label, text);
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

static void end_trial(PlayerConnection *player)
{
    g_autofree Trial *trial = g_steal_pointer(&player->trial);
    if (!trial)
        return;
    timer_stop(&trial->timer);
    g_queue_unlink(&player->server->on_trial, &trial->link);
}

static void on_trial_over(void *data)
{
    PlayerConnection *player = data;
    g_autoptr(GError) error = NULL;
    if (admission_check_room(player->server, player->origin, 1, &error)) {
        end_trial(player);
        return;
    }
    note(player, "server-full", error->message);
    session_turn_away(player->session, REFUSAL_SERVER_FULL, error->message);
}

static void begin_trial(PlayerConnection *player)
{
    Trial *trial = player->trial = g_new0(Trial, 1);
    trial->link.data = player;
    g_queue_push_tail_link(&player->server->on_trial, &trial->link);
    timer_init(&trial->timer, hub_timers(player->server->hub), on_trial_over, player);
    timer_start(&trial->timer, LIMIT_CLAIM_SEAT_MS);
}

static gboolean check_joiner(PlayerConnection *player, const PeerIdentity *identity, GError **error)
{
    Server *server = player->server;
    if (player->lacks_required_tls)
        return refuse(
            error, REFUSAL_TLS_REQUIRED,
            "this server takes only encrypted connections: write its address as " TLS_PREFIX
            "HOST");
    if (!client_check_address(server, player->address, error) ||
        !client_check_name(server, identity, error))
        return FALSE;
    return !player->trial || hub_keeps_seat_for(server->hub, identity) ||
           admission_check_room(server, player->origin, 1, error);
}

static gboolean admit(void *data, PeerIdentity *identity, gint64 *pause_ms, GError **error)
{
    PlayerConnection *player = data;
    g_strlcpy(player->name, identity->name, sizeof player->name);
    identity->address = player->address;
    identity->origin = player->origin;
    g_autoptr(GError) cause = NULL;
    if (!check_joiner(player, identity, &cause)) {
        g_autofree char *text = g_strdup_printf("turned away %s: %s", player->name, cause->message);
        note(player, refusal_name(cause->code), text);
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    end_trial(player);
    if (player->address && !identity->resume &&
        client_is_looping(player->server, player->name, player->address))
        *pause_ms = LIMIT_LOOP_PAUSE_MS;
    return TRUE;
}

static void leaving(void *data, gboolean has_finished_match)
{
    PlayerConnection *player = data;
    if (player->address)
        client_note_leaving(player->server, player->name, player->address, has_finished_match);
}

static const SessionDriver session_driver = {
    .send = send_bytes,
    .close = close_connection,
    .set_paused = set_paused,
    .note = note,
    .trace = trace,
    .refused = refused,
    .series_changed = series_changed,
    .admit = admit,
    .leaving = leaving,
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
    end_trial(player);
    if (player->origin)
        admission_release(server, player->origin);
    g_queue_unlink(&server->connections, &player->link);
    g_free(player->label);
    g_free(player->origin);
    g_free(player->address);
    g_free(player);
}

static const ConnectionHandler connection_handler = {
    .received = received,
    .input_ended = input_ended,
    .ended = ended,
};

static void on_handshake_began(void *data)
{
    PlayerConnection *player = data;
    player->lacks_required_tls = FALSE;
    session_await_handshake(player->session);
}

static void on_handshake_failed(void *player, const char *why)
{
    g_autofree char *text = g_strdup_printf("closed: its TLS handshake failed: %s", why);
    note(player, "tls-failed", text);
}

static const TlsObserver tls_observer = {.handshake_began = on_handshake_began,
                                         .handshake_failed = on_handshake_failed};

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
    player->address = g_strdup(accepted->address);
    if (accepted->is_on_trial)
        begin_trial(player);
    player->link.data = player;
    g_queue_push_tail_link(&server->connections, &player->link);
    player->serial = ++server->metrics.connections_accepted;
    player->opened_at_ms = g_get_real_time() / 1000;
    server_publish_metrics(server);
    if (server->settings.trace)
        log_event(LOG_KIND_TRACE, "trace", "%s connected", player->label);

    if (accepted->kind == SESSION_BROWSER)
        websocket_attach(player->connection);
    if (accepted->offers_tls && server->settings.certificate) {
        player->lacks_required_tls = server->settings.access.requires_tls && accepted->origin;
        tls_accept(player->connection, server->settings.certificate, hub_timers(server->hub),
                   &tls_observer, player);
    }
    SessionSettings settings = {
        .kind = accepted->kind,
        .dialect = accepted->dialect,
        .default_game = server->settings.default_game,
        .host_name = server->settings.host_name,
        .notices = &server->lab_notices,
        .lab_codes = server->lab_codes,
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

static void close_now(PlayerConnection *player)
{
    connection_free(player->connection);
    ended(player, CONNECTION_CLOSED);
}

void player_connections_close_oldest_on_trial(Server *server)
{
    close_now(g_queue_peek_head(&server->on_trial));
}

void player_connections_close_now(Server *server)
{
    while (server->connections.length > 0)
        close_now(g_queue_peek_head(&server->connections));
}
