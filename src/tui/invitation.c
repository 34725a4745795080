#include "tui/invitation.h"

#include "base/limits.h"
#include "net/socket.h"
#include "tui/join.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <string.h>

static void add_interfaces(GArray *addresses, const struct ifaddrs *list, int family)
{
    for (; list && addresses->len < LIMIT_INVITATION_ADDRESSES; list = list->ifa_next) {
        if (!list->ifa_addr || list->ifa_addr->sa_family != family ||
            (list->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
            continue;
        struct sockaddr_storage storage = {0};
        memcpy(&storage, list->ifa_addr,
               family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6));
        Address address = socket_address_of(&storage);
        /* A link-local address names one of our interfaces, which means nothing to a friend. */
        if (!strchr(address.host, '%'))
            g_array_append_val(addresses, address);
    }
}

/* Where others reach a socket: IPv4 if there is any, since lab programs know nothing else. */
static GArray *addresses_of(const Address *bound)
{
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(Address));
    struct ifaddrs *list = NULL;
    if (*bound->host) {
        g_array_append_vals(addresses, bound, 1);
    } else if (getifaddrs(&list) == 0) {
        add_interfaces(addresses, list, AF_INET);
        if (addresses->len == 0)
            add_interfaces(addresses, list, AF_INET6);
        freeifaddrs(list);
    }
    if (addresses->len == 0)
        g_array_append_val(addresses, ((Address){.host = DEFAULT_HOST}));
    for (guint i = 0; i < addresses->len; i++)
        g_array_index(addresses, Address, i).port = bound->port;
    return addresses;
}

static gboolean is_loopback(const Address *address)
{
    return g_str_has_prefix(address->host, "127.") || g_str_equal(address->host, "::1");
}

static void append_command(GString *text, const Address *address, const Dialect *dialect)
{
    g_autofree char *command = join_command(address);
    g_string_append_printf(text, "  %s", command);
    if (dialect_host_speaks_first(dialect))
        g_string_append_printf(text, " --dialect %s", dialect_name(dialect));
    g_string_append_c(text, '\n');
}

char *invitation_text(const Address *game, const Address *http, const Dialect *dialect)
{
    g_autoptr(GArray) addresses = addresses_of(game);
    const Address *first = &g_array_index(addresses, Address, 0);
    GString *text = g_string_new(is_loopback(first) ? "Only this machine can join, with:\n"
                                                    : "A friend joins with:\n");
    for (guint i = 0; i < addresses->len; i++)
        append_command(text, first + i, dialect);
    if (!*game->host && !is_loopback(first)) {
        g_string_append(text, "or, on this machine:\n");
        append_command(text, &(Address){DEFAULT_HOST, game->port}, dialect);
    }
    g_string_append_printf(text, "\nA lab program: host %s, port %u, dialect %s", first->host,
                           first->port, dialect_name(dialect));
    if (http) {
        g_autoptr(GArray) pages = addresses_of(http);
        g_autofree char *page = address_format(&g_array_index(pages, Address, 0));
        g_string_append_printf(text, "\nSpectators open http://%s/", page);
    }
    return g_string_free(text, FALSE);
}
