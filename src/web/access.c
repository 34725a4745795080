#include "web/access.h"

#include "base/text.h"
#include "net/interfaces.h"
#include "net/socket.h"
#include "web/http/http_error.h"

#include <string.h>

static gboolean is_same_name(const char *host, const char *name)
{
    size_t length = strlen(host) - g_str_has_suffix(host, ".");
    return strlen(name) == length && g_ascii_strncasecmp(host, name, length) == 0;
}

/* Another site can point a name of its own at this machine, and its pages would then count as ours.
 * It cannot do that with an address, or with one of these names. */
static gboolean is_our_host(const WebAccess *access, const char *host)
{
    gboolean is_ours = g_hostname_is_ip_address(host) || is_same_name(host, "localhost") ||
                       is_same_name(host, g_get_host_name());
    for (guint i = 0; i < access->n_hosts; i++)
        is_ours |= is_same_name(host, access->hosts[i]);
    return is_ours;
}

static gboolean check_host(const WebAccess *access, const HttpRequest *request, GError **error)
{
    if (request->host && is_our_host(access, request->host))
        return TRUE;
    g_autofree char *quoted = text_quote(request->host ?: "", -1);
    return http_fail(error, HTTP_ERROR_WRONG_HOST,
                     "this server does not go by the name %s; use its address, or ask whoever "
                     "runs it to add that name with --http-host",
                     quoted);
}

gboolean access_check_host(const WebAccess *access, const HttpRequest *request, GError **error)
{
    return access->n_hosts == 0 || check_host(access, request, error);
}

/* A proxy may leave the port out of Host, and then only the names can be compared. */
static gboolean is_same_origin(const HttpRequest *request)
{
    g_autofree char *host = NULL;
    int port = -1;
    return g_uri_split_network(request->origin, G_URI_FLAGS_NONE, NULL, &host, &port, NULL) &&
           g_ascii_strcasecmp(host, request->host) == 0 &&
           (request->port < 0 || port < 0 || port == request->port);
}

static gboolean could_reach(const Address *game, const HttpRequest *request)
{
    return !*game->host || (!address_is_loopback(game) &&
                            strcmp(game->host, socket_address_of(&request->server).host) == 0);
}

static gboolean check_client(const WebAccess *access, const Address *game,
                             const HttpRequest *request, GError **error)
{
    Address client = socket_address_of(&request->client);
    if (address_is_loopback(&client))
        return TRUE;
    if (!*client.host)
        return http_fail(error, HTTP_ERROR_FORBIDDEN,
                         "this server cannot tell your address; whoever runs it must have its "
                         "proxy send that in X-Forwarded-For");
    if (access->play == WEB_PLAY_AUTO && !could_reach(game, request))
        return http_fail(error, HTTP_ERROR_FORBIDDEN,
                         "this server lets your machine watch, but not play; whoever runs it can "
                         "change that with --listen or --web-play");
    return !access->requires_tls || request->is_encrypted ||
           http_fail(error, HTTP_ERROR_FORBIDDEN,
                     "this server takes players only over encrypted connections; open this page "
                     "at its https:// address, if it has one");
}

gboolean access_check_play(const WebAccess *access, const Address *game, const HttpRequest *request,
                           GError **error)
{
    if (!game)
        return http_fail(error, HTTP_ERROR_FORBIDDEN, "this server only shows matches");
    if (access->play == WEB_PLAY_NO)
        return http_fail(error, HTTP_ERROR_FORBIDDEN,
                         "whoever runs this server has turned off playing from a browser");
    if (!check_host(access, request, error))
        return FALSE;
    if (request->origin && !is_same_origin(request))
        return http_fail(error, HTTP_ERROR_FORBIDDEN, "only this server's own page may play here");
    return check_client(access, game, request, error);
}
