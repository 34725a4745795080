#include "base/address.h"

#include "base/error.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <string.h>

static gboolean is_ipv6(const char *host)
{
    g_autofree char *without_zone = g_strndup(host, strcspn(host, "%"));
    struct in6_addr parsed;
    return inet_pton(AF_INET6, without_zone, &parsed) == 1;
}

static gboolean has_only(const char *host, const char *punctuation)
{
    for (; *host; host++) {
        if (!g_ascii_isalnum(*host) && !strchr(punctuation, *host))
            return FALSE;
    }
    return TRUE;
}

/* Cuts the text in place. The port is NULL where there is none. */
static gboolean split(char *text, char **host, char **port)
{
    *host = text;
    *port = NULL;
    if (*text == '[') {
        char *bracket = strchr(text, ']');
        if (!bracket || (bracket[1] != '\0' && bracket[1] != ':'))
            return FALSE;
        *host = text + 1;
        *port = bracket[1] ? bracket + 2 : NULL;
        *bracket = '\0';
        return is_ipv6(*host) && has_only(*host, ":.%-_");
    }
    if (is_ipv6(text))
        return has_only(text, ":.%-_");
    char *colon = strchr(text, ':');
    if (colon) {
        *colon = '\0';
        *port = colon + 1;
    }
    return has_only(text, ".-_") && (colon || *text);
}

gboolean address_parse(const char *text, guint16 default_port, Address *address, GError **error)
{
    g_autofree char *copy = g_strdup(text);
    g_autofree char *quoted = text_quote(text, -1);
    char *host = NULL;
    char *port = NULL;
    if (!split(copy, &host, &port) || strlen(host) >= sizeof address->host || strstr(text, "://"))
        return fail(error, "%s is not an address: write HOST, HOST:PORT, [V6]:PORT or :PORT",
                    quoted);
    /* The resolver would take 7333 for the host 0.0.28.165. */
    if (*host && host[strspn(host, "0123456789")] == '\0')
        return fail(error, "%s is not an address: for that port write " DEFAULT_HOST ":%s or :%s",
                    quoted, host, host);

    guint64 number = default_port;
    if (port && !text_to_number(port, 0, G_MAXUINT16, &number, NULL))
        return fail(error, "the port in %s must be a number from 0 to %d", quoted, G_MAXUINT16);
    *address = (Address){.port = (guint16)number};
    g_strlcpy(address->host, host, sizeof address->host);
    return TRUE;
}

gboolean address_parse_host(const char *text, guint16 default_port, Address *address,
                            GError **error)
{
    gboolean is_tls = g_ascii_strncasecmp(text, TLS_PREFIX, strlen(TLS_PREFIX)) == 0;
    if (!address_parse(text + (is_tls ? strlen(TLS_PREFIX) : 0), default_port, address, error))
        return FALSE;
    address->is_tls = is_tls;
    return TRUE;
}

char *address_format(const Address *address)
{
    const char *prefix = address->is_tls ? TLS_PREFIX : "";
    if (strchr(address->host, ':'))
        return g_strdup_printf("%s[%s]:%u", prefix, address->host, address->port);
    return g_strdup_printf("%s%s:%u", prefix, address->host, address->port);
}
