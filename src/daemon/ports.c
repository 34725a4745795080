#include "daemon/ports.h"

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "net/interfaces.h"
#include "net/socket.h"
#include "proto/lab/dialect.h"

#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

/* In the order that the server wants them. */
typedef enum {
    PORT_GAME,
    PORT_LAB,
    PORT_HTTP,
} PortKind;

typedef struct {
    PortKind kind;
    int fd; /* -1 once the server has it. */
    Address address;
    Dialect *lab;
} ListeningPort;

static void clear_port(void *data)
{
    const ListeningPort *port = data;
    if (port->fd >= 0)
        close(port->fd);
}

static void add(GArray *ports, PortKind kind, int fd, Dialect *lab)
{
    ListeningPort port = {.kind = kind, .fd = fd, .address = socket_local_address(fd), .lab = lab};
    g_array_append_val(ports, port);
}

static const ListeningPort *find(const GArray *ports, PortKind kind)
{
    for (guint i = 0; i < ports->len; i++) {
        if (g_array_index(ports, ListeningPort, i).kind == kind)
            return &g_array_index(ports, ListeningPort, i);
    }
    return NULL;
}

static gboolean inherit(GArray *ports, int fd, const char *name, gboolean wants_http,
                        GError **error)
{
    g_autofree char *quoted = text_quote(name, -1);
    gboolean is_http = strcmp(name, "http") == 0;
    if (!is_http && strcmp(name, "game") != 0)
        return fail(error, "was passed a socket named %s; set FileDescriptorName= to game or http",
                    quoted);
    if (sd_is_socket_inet(fd, AF_UNSPEC, SOCK_STREAM, TRUE, 0) <= 0)
        return fail(error,
                    "the socket %s is not a listening TCP port; give ListenStream= an "
                    "address, and leave Accept= off",
                    quoted);
    if (is_http && find(ports, PORT_HTTP))
        return fail(error, "was passed two sockets named %s; it serves HTTP on one", quoted);
    if (is_http && !wants_http) {
        log_event(LOG_KIND_WARNING, "socket-unused",
                  "http is off, so nothing answers on the socket named http; stop its unit");
        close(fd);
    } else {
        add(ports, is_http ? PORT_HTTP : PORT_GAME, fd, NULL);
    }
    return TRUE;
}

static gboolean inherit_all(GArray *ports, gboolean wants_http, GError **error)
{
    g_auto(GStrv) names = NULL;
    int count = sd_listen_fds_with_names(TRUE, &names);
    if (count < 0)
        return fail(error, "cannot take the sockets in LISTEN_FDS: %s", g_strerror(-count));
    for (int i = 0; i < count; i++) {
        if (!inherit(ports, SD_LISTEN_FDS_START + i, names[i], wants_http, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean bind_port(GArray *ports, PortKind kind, const Address *address, Dialect *lab,
                          GError **error)
{
    static const char *const flags[] = {
        [PORT_GAME] = "--listen", [PORT_LAB] = "--lab", [PORT_HTTP] = "--http"};
    int fd = socket_listen(address, flags[kind], error);
    if (fd >= 0)
        add(ports, kind, fd, lab);
    return fd >= 0;
}

static gboolean bind_the_rest(GArray *ports, const DaemonSettings *settings, GError **error)
{
    if (!find(ports, PORT_GAME) && !bind_port(ports, PORT_GAME, &settings->listen, NULL, error))
        return FALSE;
    for (guint i = 0; i < settings->labs->len; i++) {
        const LabPortSetting *lab = &g_array_index(settings->labs, LabPortSetting, i);
        if (!bind_port(ports, PORT_LAB, &lab->address, lab->dialect, error))
            return FALSE;
    }
    return !settings->http.is_on || find(ports, PORT_HTTP) ||
           bind_port(ports, PORT_HTTP, &settings->http.address, NULL, error);
}

static int compare_kinds(const void *a, const void *b)
{
    return (int)((const ListeningPort *)a)->kind - (int)((const ListeningPort *)b)->kind;
}

GArray *ports_open(const DaemonSettings *settings, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(ListeningPort));
    g_array_set_clear_func(ports, clear_port);
    if (!inherit_all(ports, settings->http.is_on, error) || !bind_the_rest(ports, settings, error))
        return NULL;
    g_array_sort(ports, compare_kinds);
    return g_steal_pointer(&ports);
}

gboolean ports_hand_over(GArray *ports, Server *server, GError **error)
{
    for (guint i = 0; i < ports->len; i++) {
        ListeningPort *port = &g_array_index(ports, ListeningPort, i);
        int fd = g_steal_fd(&port->fd);
        gboolean taken = port->kind == PORT_HTTP ? server_serve_http(server, fd, error)
                                                 : server_listen(server, fd, port->lab, error);
        if (!taken)
            return FALSE;
    }
    return TRUE;
}

/* The address to connect to from this machine. */
static Address local_address(const ListeningPort *port)
{
    Address address = port->address;
    if (!*address.host)
        g_strlcpy(address.host, DEFAULT_HOST, sizeof address.host);
    return address;
}

static void announce(const ListeningPort *port)
{
    Address local = local_address(port);
    g_autofree char *address = address_format(port->kind == PORT_HTTP ? &local : &port->address);
    if (port->kind == PORT_GAME)
        printf("listening for players on %s\n", address);
    else if (port->kind == PORT_LAB)
        printf("listening for lab clients on %s (%s)\n", address, port->lab->name);
    else
        printf("serving HTTP on http://%s/%s\n", address,
               *port->address.host ? "" : " and on every other interface");
}

void ports_announce(const GArray *ports)
{
    for (guint i = 0; i < ports->len; i++)
        announce(&g_array_index(ports, ListeningPort, i));

    const ListeningPort *game = find(ports, PORT_GAME);
    Address local = local_address(game);
    g_autofree char *address = address_format(&local);
    printf("to play: noughts play %s\n", address);
    printf("     or: nc %s %u, then type help\n", local.host, local.port);
    Address outer = first_reachable_address(&game->address);
    g_autofree char *for_others = address_format(&outer);
    if (address_is_loopback(&game->address))
        printf("only this machine can join; to let others in, listen on :%u\n", local.port);
    else if (!*game->address.host && !address_is_loopback(&outer))
        printf("from other machines: noughts play %s\n", for_others);
    fflush(stdout);
}
