#include "web/http/request.h"

#include "net/interfaces.h"
#include "net/socket.h"
#include "web/http/http_error.h"

#include <libsoup/soup.h>
#include <string.h>

#define WEBSOCKET_KEY_BYTES 16

static const char *why_unreadable(const char *head, gsize length, guint status)
{
    if (status == SOUP_STATUS_EXPECTATION_FAILED)
        return "the Expect header may only be 100-continue";
    if (g_strstr_len(head, (gssize)length, " HTTP/"))
        return "expected a first line such as GET /status HTTP/1.1, with %20 for a space in the "
               "URL";
    return "this port speaks HTTP/1.1 and cannot read that request; players use another port";
}

static gboolean has_body(SoupMessageHeaders *headers)
{
    const char *length = soup_message_headers_get_list(headers, "Content-Length");
    return (length && length[strspn(length, "0")]) ||
           soup_message_headers_get_list(headers, "Transfer-Encoding");
}

static gboolean read_host(HttpRequest *request, SoupMessageHeaders *headers)
{
    const char *host = soup_message_headers_get_one(headers, "Host");
    g_autofree char *url = g_strconcat("http://", host, NULL);
    return host && !strchr(host, '/') &&
           g_uri_split(url, G_URI_FLAGS_NONE, NULL, NULL, &request->host, &request->port, NULL,
                       NULL, NULL, NULL);
}

static char *websocket_key_of(SoupMessageHeaders *headers)
{
    const char *key = soup_message_headers_get_one(headers, "Sec-WebSocket-Key");
    gsize n_bytes = 0;
    g_free(key ? g_base64_decode(key, &n_bytes) : NULL);
    return n_bytes == WEBSOCKET_KEY_BYTES &&
                   soup_message_headers_header_contains(headers, "Upgrade", "websocket") &&
                   soup_message_headers_header_contains(headers, "Connection", "upgrade") &&
                   soup_message_headers_header_equals(headers, "Sec-WebSocket-Version", "13")
               ? g_strdup(key)
               : NULL;
}

/* Anyone can send these headers, so only a proxy on this machine is believed, and only in the last
 * entry, which is the one that it added. */
static void read_forwarding(HttpRequest *request, SoupMessageHeaders *headers)
{
    const char *clients = soup_message_headers_get_list(headers, "X-Forwarded-For");
    if (!clients)
        return;
    Address peer = socket_address_of(&request->client);
    if (!address_is_loopback(&peer))
        return;
    const char *comma = strrchr(clients, ',');
    g_autofree char *last = g_strstrip(g_strdup(comma ? comma + 1 : clients));
    g_autoptr(GSocketAddress) client = g_inet_socket_address_new_from_string(last, 0);
    request->client = (struct sockaddr_storage){0};
    if (client)
        g_socket_address_to_native(client, &request->client, sizeof request->client, NULL);
    request->is_encrypted =
        soup_message_headers_header_equals(headers, "X-Forwarded-Proto", "https");
}

static gboolean accepts_html(SoupMessageHeaders *headers)
{
    const char *accept = soup_message_headers_get_list(headers, "Accept");
    GSList *types = accept ? soup_header_parse_quality_list(accept, NULL) : NULL;
    gboolean found = FALSE;
    for (const GSList *type = types; type; type = type->next)
        found |= g_ascii_strncasecmp(type->data, "text/html", strlen("text/html")) == 0;
    soup_header_free_list(types);
    return found;
}

/* The path is never tidied. A proxy may tidy it in another way, and would then apply its access
 * rules to one route while we serve another. */
static void split_target(HttpRequest *request, const char *target)
{
    static const char scheme[] = "http://";
    if (g_ascii_strncasecmp(target, scheme, strlen(scheme)) == 0)
        target += strlen(scheme) + strcspn(target + strlen(scheme), "/?");
    size_t n_path = strcspn(target, "?");
    request->path = n_path > 0 ? g_strndup(target, n_path) : g_strdup("/");
    /* A broken escape is let through, so that the route can name its parameter. */
    g_uri_split(target + n_path, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, NULL,
                NULL, NULL, &request->query, NULL, NULL);
    if (!request->query)
        request->query = g_strdup("");
}

gboolean http_request_parse(HttpRequest *request, const char *head, gsize length, GError **error)
{
    g_autoptr(SoupMessageHeaders) headers = soup_message_headers_new(SOUP_MESSAGE_HEADERS_REQUEST);
    g_autofree char *target = NULL;
    SoupHTTPVersion version = SOUP_HTTP_1_1;
    guint status = SOUP_STATUS_BAD_REQUEST;
    if (!memchr(head, '\0', length))
        status = soup_headers_parse_request(head, (int)length, headers, &request->method, &target,
                                            &version);
    if (status != SOUP_STATUS_OK)
        return http_fail(error, HTTP_ERROR_BAD_REQUEST, "%s", why_unreadable(head, length, status));

    request->is_http_1_0 = version == SOUP_HTTP_1_0;
    request->wants_html = accepts_html(headers);
    request->origin = g_strdup(soup_message_headers_get_list(headers, "Origin"));
    if (!request->is_http_1_0 && g_str_equal(request->method, "GET"))
        request->websocket_key = websocket_key_of(headers);
    read_forwarding(request, headers);
    split_target(request, target);
    if (has_body(headers))
        return http_fail(error, HTTP_ERROR_BODY_NOT_ALLOWED,
                         "this API is read-only: use GET or HEAD, with no body");
    if (!read_host(request, headers) && !request->is_http_1_0)
        return http_fail(error, HTTP_ERROR_BAD_REQUEST,
                         "the Host header is missing or names no host");
    if (strstr(request->path, "//") || strstr(request->path, "/."))
        return http_fail(error, HTTP_ERROR_NOT_FOUND,
                         "no route has // or /. in its path; /openapi.json lists them");
    return TRUE;
}

void http_request_clear(HttpRequest *request)
{
    g_free(request->method);
    g_free(request->path);
    g_free(request->query);
    g_free(request->host);
    g_free(request->origin);
    g_free(request->websocket_key);
}
