#include "net/socket.h"

#include "base/error.h"
#include "base/limits.h"
#include "net/interfaces.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct addrinfo AddrInfo;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddrInfo, freeaddrinfo)

static AddrInfo *resolve(const char *host, guint16 port, GError **error)
{
    g_autofree char *service = g_strdup_printf("%u", port);
    AddrInfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    AddrInfo *found = NULL;
    int status = getaddrinfo(host, service, &hints, &found);
    /* A freshly bootstrapped system has no /etc/hosts. */
    if (status != 0 && g_ascii_strcasecmp(host, "localhost") == 0)
        return resolve(DEFAULT_HOST, port, error);
    if (status != 0) {
        fail(error, "cannot find the host %s: %s", host, gai_strerror(status));
        return NULL;
    }
    return found;
}

static void set_option(int fd, int level, int option, int value)
{
    setsockopt(fd, level, option, &value, sizeof value);
}

static int close_keeping_errno(int fd)
{
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

static int listen_on(const AddrInfo *candidate)
{
    int fd = socket(candidate->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (candidate->ai_family == AF_INET6)
        set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(fd, candidate->ai_addr, candidate->ai_addrlen) < 0 || listen(fd, SOMAXCONN) < 0)
        return close_keeping_errno(fd);
    return fd;
}

static const char *every_interface(void)
{
    int probe = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return "0.0.0.0";
    close(probe);
    return "::";
}

static const char *listen_advice(int cause)
{
    switch (cause) {
    case EADDRINUSE:
        return "stop the program that uses that port, or choose another port";
    case EACCES:
        return "ports below 1024 need privileges; choose a higher one";
    default:
        return "choose an address of this machine";
    }
}

int socket_listen(const Address *address, const char *flag, GError **error)
{
    const char *host = *address->host ? address->host : every_interface();
    g_autoptr(AddrInfo) candidates = resolve(host, address->port, error);
    if (!candidates)
        return -1;
    /* For a name such as localhost, IPv4 is what lab programs will dial. */
    const AddrInfo *chosen = candidates;
    for (const AddrInfo *each = candidates; each && chosen->ai_family != AF_INET;
         each = each->ai_next) {
        if (each->ai_family == AF_INET)
            chosen = each;
    }
    int fd = listen_on(chosen);
    if (fd < 0) {
        int cause = errno;
        g_autofree char *text = address_format(address);
        fail(error, "cannot listen on %s: %s; %s with %s", text, g_strerror(cause),
             listen_advice(cause), flag);
    }
    return fd;
}

static void set_send_timeout(int fd, gint64 us)
{
    struct timeval timeout = {.tv_sec = us / G_USEC_PER_SEC, .tv_usec = us % G_USEC_PER_SEC};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
}

static int connect_to(const AddrInfo *candidate, gint64 deadline_us)
{
    int fd = socket(candidate->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    do {
        /* The send timeout also bounds connect(). */
        set_send_timeout(fd, MAX(deadline_us - g_get_monotonic_time(), 1));
        if (connect(fd, candidate->ai_addr, candidate->ai_addrlen) == 0) {
            set_send_timeout(fd, 0);
            set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
            return fd;
        }
    } while (errno == EINTR);
    errno = errno == EINPROGRESS || errno == EALREADY ? ETIMEDOUT : errno;
    return close_keeping_errno(fd);
}

int socket_connect(const Address *address, GError **error)
{
    const char *host = *address->host ? address->host : DEFAULT_HOST;
    g_autoptr(AddrInfo) candidates = resolve(host, address->port, error);
    if (!candidates)
        return -1;
    gint64 deadline_us = g_get_monotonic_time() + (gint64)LIMIT_CONNECT_MS * 1000;
    for (const AddrInfo *each = candidates; each; each = each->ai_next) {
        int fd = connect_to(each, deadline_us);
        if (fd >= 0)
            return fd;
    }
    int cause = errno;
    g_autofree char *text = address_format(address);
    fail(error, "cannot connect to %s: %s%s", text, g_strerror(cause),
         cause == ECONNREFUSED ? " (is a host running there?)" : "");
    return -1;
}

Address socket_address_of(const struct sockaddr_storage *from)
{
    static const char mapped[] = "::ffff:";
    Address address = {0};
    char host[sizeof address.host];
    char port[NI_MAXSERV];
    if ((from->ss_family != AF_INET && from->ss_family != AF_INET6) ||
        getnameinfo((const struct sockaddr *)from, sizeof *from, host, sizeof host, port,
                    sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return address;
    gboolean is_mapped = g_str_has_prefix(host, mapped) && strchr(host, '.');
    g_strlcpy(address.host, host + (is_mapped ? strlen(mapped) : 0), sizeof address.host);
    address.port = (guint16)g_ascii_strtoull(port, NULL, 10);
    return address;
}

char *socket_origin_of(const struct sockaddr_storage *from)
{
    Address address = socket_address_of(from);
    if (!*address.host || address_is_loopback(&address))
        return NULL;
    if (!strchr(address.host, ':'))
        return g_strdup(address.host);
    guint64 prefix = 0;
    memcpy(&prefix, &((const struct sockaddr_in6 *)from)->sin6_addr, sizeof prefix);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", GUINT64_FROM_BE(prefix));
}

Address socket_local_address(int fd)
{
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    getsockname(fd, (struct sockaddr *)&bound, &size);
    Address address = socket_address_of(&bound);
    if (strcmp(address.host, "::") == 0 || strcmp(address.host, "0.0.0.0") == 0)
        address.host[0] = '\0';
    return address;
}

guint socket_raise_descriptor_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {MIN(limit.rlim_max, LIMIT_USEFUL_DESCRIPTORS), limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return (guint)MIN(limit.rlim_cur, LIMIT_USEFUL_DESCRIPTORS);
}
