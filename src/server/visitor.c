/* One connection joined to its session. */
#include "server/internal.h"

#include "base/log.h"
#include "net/connection.h"

typedef struct {
    Server *server;
    Connection *connection;
    Session *session;
    char *label;
    char *origin;
    GList link;
} Visitor;

static void note(void *data, const char *event, const char *text)
{
    log_event(LOG_KIND_INFO, event, "%s: %s", ((Visitor *)data)->label, text);
}

static void trace(void *data, gboolean is_sent, const char *text)
{
    log_event(LOG_KIND_TRACE, "trace", "%s %s %s", ((Visitor *)data)->label, is_sent ? "<" : ">",
              text);
}

static void send_bytes(void *data, const char *bytes, size_t length)
{
    connection_send(((Visitor *)data)->connection, bytes, length);
}

static void close_connection(void *data)
{
    connection_close(((Visitor *)data)->connection);
}

static void set_paused(void *data, gboolean paused)
{
    connection_set_paused(((Visitor *)data)->connection, paused);
}

static void refused(void *data, Refusal refusal)
{
    ((Visitor *)data)->server->vitals.refusals[refusal]++;
}

static const SessionDriver session_driver = {
    .send = send_bytes,
    .close = close_connection,
    .set_paused = set_paused,
    .note = note,
    .trace = trace,
    .refused = refused,
};

static void received(void *data, const char *bytes, size_t length)
{
    session_feed(((Visitor *)data)->session, bytes, length);
}

static void input_ended(void *data)
{
    session_end_input(((Visitor *)data)->session);
}

static void ended(void *data, ConnectionEnd how)
{
    Visitor *visitor = data;
    Server *server = visitor->server;
    if (how == CONNECTION_OVERFLOWED)
        note(visitor, "not-reading", "closed: it does not read what it is sent");
    if (server->settings.trace)
        log_event(LOG_KIND_TRACE, "trace", "%s closed", visitor->label);
    session_free(visitor->session);
    if (visitor->origin)
        admission_release(server, visitor->origin);
    g_queue_unlink(&server->visitors, &visitor->link);
    g_free(visitor->label);
    g_free(visitor->origin);
    g_free(visitor);
}

static const ConnectionHandler connection_handler = {
    .received = received,
    .input_ended = input_ended,
    .ended = ended,
};

gboolean visitor_admit(Server *server, const Arrival *arrival)
{
    Visitor *visitor = g_new0(Visitor, 1);
    visitor->connection =
        connection_new(server->reactor, arrival->fd, &connection_handler, visitor);
    if (!visitor->connection) {
        g_free(visitor);
        return FALSE;
    }
    visitor->server = server;
    visitor->label = g_strdup(arrival->label);
    visitor->origin = g_strdup(arrival->origin);
    visitor->link.data = visitor;
    g_queue_push_tail_link(&server->visitors, &visitor->link);
    server->vitals.connections_accepted++;
    server_publish_vitals(server);
    if (server->settings.trace)
        log_event(LOG_KIND_TRACE, "trace", "%s connected", visitor->label);

    SessionSettings settings = {
        .kind = arrival->kind,
        .dialect = arrival->dialect,
        .default_game = server->settings.default_game,
        .seed = rng_next(&server->session_seeds),
        .trace = server->settings.trace,
    };
    visitor->session = session_new(server->hub, &settings, &session_driver, visitor);
    return TRUE;
}

void visitors_dismiss(Server *server)
{
    for (GList *link = server->visitors.head; link; link = link->next)
        session_dismiss(((Visitor *)link->data)->session);
}

void visitors_cut_off(Server *server)
{
    for (Visitor *visitor = NULL; (visitor = g_queue_peek_head(&server->visitors));) {
        connection_free(visitor->connection);
        ended(visitor, CONNECTION_CLOSED);
    }
}
