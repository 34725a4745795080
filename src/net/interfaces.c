#include "net/interfaces.h"

#include "base/limits.h"
#include "net/socket.h"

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
        /* A link-local address names one of our interfaces, which means nothing to others. */
        if (!strchr(address.host, '%'))
            g_array_append_val(addresses, address);
    }
}

GArray *reachable_addresses(const Address *bound)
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

Address first_reachable_address(const Address *bound)
{
    g_autoptr(GArray) addresses = reachable_addresses(bound);
    return g_array_index(addresses, Address, 0);
}

gboolean address_is_loopback(const Address *address)
{
    return g_str_has_prefix(address->host, "127.") || g_str_equal(address->host, "::1");
}
