/* The players' ports, and the limits on who gets through them. */
#include "server/server_private.h"

#include "base/log.h"
#include "net/connection.h"
#include "net/listener.h"
#include "net/socket.h"
#include "net/websocket.h"
#include "proto/lab/dialect.h"

#include <string.h>

typedef struct {
    Server *server;
    Listener *listener;
    Dialect *lab_dialect; /* NULL where both levels are served. */
} Port;

typedef struct {
    Server *server;
    Connection *connection;
    GList link;
} RefusedConnection;

guint admission_max_http_connections(const Server *server)
{
    return MIN(server->descriptor_limit / 4, LIMIT_HTTP_CONNECTIONS);
}

guint server_max_connections(const Server *server)
{
    guint reserve = MIN(server->descriptor_limit / 2, LIMIT_RESERVED_DESCRIPTORS);
    guint room = server->descriptor_limit - admission_max_http_connections(server) - reserve;
    guint64 wanted = server->settings.max_connections;
    return wanted ? (guint)MIN(wanted, room) : room;
}

static void on_refused_ended(void *data, ConnectionEnd how)
{
    RefusedConnection *refused = data;
    g_queue_unlink(&refused->server->refused, &refused->link);
    g_free(refused);
}

static void close_oldest_refused(Server *server)
{
    RefusedConnection *refused = g_queue_peek_head(&server->refused);
    connection_free(refused->connection);
    on_refused_ended(refused, CONNECTION_CLOSED);
}

void admission_close_refused(Server *server)
{
    while (server->refused.length > 0)
        close_oldest_refused(server);
}

/* It lingers like any other connection, so that the reason reaches it, but only a few may. */
static void refuse_connection(Server *server, const AcceptedSocket *accepted, const GError *why)
{
    static const ConnectionHandler handler = {.ended = on_refused_ended};
    server->metrics.refusals[why->code]++;
    log_client_event(LOG_KIND_WARNING, refusal_name(why->code),
                     (LogClient){.address = accepted->address}, "%s: turned away: %s",
                     accepted->label, why->message);
    if (server->refused.length == LIMIT_TURNED_AWAY_CONNECTIONS)
        close_oldest_refused(server);

    RefusedConnection *refused = g_new0(RefusedConnection, 1);
    refused->connection = connection_new(server->reactor, accepted->fd, &handler, refused);
    if (!refused->connection) {
        g_free(refused);
        return;
    }
    if (accepted->kind == SESSION_BROWSER)
        websocket_attach(refused->connection);
    refused->server = server;
    refused->link.data = refused;
    g_queue_push_tail_link(&server->refused, &refused->link);
    g_autofree char *line =
        g_strdup_printf("error code=%s text=%s\n", refusal_name(why->code), why->message);
    connection_send(refused->connection, line, strlen(line));
    connection_close(refused->connection);
}

static guint count_from(const Server *server, const char *origin)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(server->connections_by_origin, origin));
}

static void set_count_from(Server *server, const char *origin, guint count)
{
    if (count == 0)
        g_hash_table_remove(server->connections_by_origin, origin);
    else
        g_hash_table_insert(server->connections_by_origin, g_strdup(origin),
                            GUINT_TO_POINTER(count));
}

void admission_release(Server *server, const char *origin)
{
    set_count_from(server, origin, count_from(server, origin) - 1);
}

static gboolean check_counts(const Server *server, guint n_in_all, guint n_from_origin,
                             GError **error)
{
    guint64 most_from_one = server->settings.max_per_address;
    if (n_in_all >= server_max_connections(server))
        return refuse(error, REFUSAL_SERVER_FULL,
                      "the server has all the connections that it allows");
    if (most_from_one && n_from_origin >= most_from_one)
        return refuse(error, REFUSAL_SERVER_FULL,
                      "your address has all the connections that one may have");
    return TRUE;
}

gboolean admission_check_room(const Server *server, const char *origin, guint n_own, GError **error)
{
    guint n_in_all = server->connections.length - server->on_trial.length +
                     hub_count_held_seats(server->hub, NULL);
    guint n_from_origin =
        origin ? count_from(server, origin) - n_own + hub_count_held_seats(server->hub, origin) : 0;
    g_autoptr(GError) cause = NULL;
    return check_counts(server, n_in_all, n_from_origin, &cause) ||
           refuse(error, REFUSAL_SERVER_FULL,
                  "%s, counting players who may still come back to a match; try again soon",
                  cause->message);
}

/* Only a client's hello shows whether it has come for a held seat, so where those fill the server
 * it is let in on trial. One that stays silent gives way to the next. */
static gboolean check_socket(Server *server, AcceptedSocket *accepted, GError **error)
{
    const char *origin = accepted->origin;
    if (!client_check_address(server, accepted->address, error) ||
        !check_counts(server, server->connections.length - server->on_trial.length,
                      origin ? count_from(server, origin) : 0, error))
        return FALSE;
    if (server->connections.length >= server_max_connections(server))
        player_connections_close_oldest_on_trial(server);
    accepted->is_on_trial = !admission_check_room(server, origin, 0, NULL);
    return TRUE;
}

/* The caller has filled in what does not depend on the address. */
static void admit(Server *server, AcceptedSocket accepted, const struct sockaddr_storage *from)
{
    Address address = socket_address_of(from);
    g_autofree char *label = accepted.kind == SESSION_BROWSER
                                 ? g_strconcat("a browser at ", address.host, NULL)
                                 : address_format(&address);
    g_autofree char *origin = socket_origin_of(from);
    accepted.label = label;
    accepted.origin = origin;
    accepted.address = *address.host ? address.host : NULL;
    g_autoptr(GError) error = NULL;
    if (!check_socket(server, &accepted, &error))
        refuse_connection(server, &accepted, error);
    else if (player_connection_open(server, &accepted) && origin)
        set_count_from(server, origin, count_from(server, origin) + 1);
}

static void on_accepted(void *data, int fd, const struct sockaddr_storage *from)
{
    Port *port = data;
    AcceptedSocket accepted = {
        .fd = fd,
        .kind = port->lab_dialect ? SESSION_LAB_ONLY : SESSION_EITHER_LEVEL,
        .dialect = port->lab_dialect ? port->lab_dialect : port->server->settings.dialect,
        .offers_tls = !port->lab_dialect,
    };
    admit(port->server, accepted, from);
}

void admission_take_browser(Server *server, const BrowserSocket *socket)
{
    AcceptedSocket accepted = {
        .fd = socket->fd, .kind = SESSION_BROWSER, .dialect = server->settings.dialect};
    admit(server, accepted, &socket->client);
}

gboolean server_listen(Server *server, int fd, Dialect *lab_dialect, GError **error)
{
    Address address = socket_local_address(fd);
    g_autofree Port *port = g_new0(Port, 1);
    port->server = server;
    port->listener = listener_new(server->reactor, fd, on_accepted, port, error);
    if (!port->listener)
        return FALSE;
    port->lab_dialect = lab_dialect ? dialect_ref(lab_dialect) : NULL;
    if (server->ports->len == 0)
        server->game_address = address;
    g_ptr_array_add(server->ports, g_steal_pointer(&port));
    return TRUE;
}

void admission_close_port(void *data)
{
    g_autofree Port *port = data;
    listener_free(port->listener);
    g_clear_pointer(&port->lab_dialect, dialect_unref);
}
