#include "client/http_get.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <libsoup/soup.h>

static char *read_body(SoupMessage *message, GError **error)
{
    /* No proxy is used, since game connections use none either. */
    g_autoptr(SoupSession) session = soup_session_new_with_options(
        "proxy-resolver", NULL, "timeout", LIMIT_CONNECT_MS / SECOND_MS, NULL);
    g_autoptr(GInputStream) stream = soup_session_send(session, message, NULL, error);
    g_autofree char *body = g_malloc(LIMIT_OUTPUT_BYTES + 1);
    gsize size = 0;
    if (!stream || !g_input_stream_read_all(stream, body, LIMIT_OUTPUT_BYTES, &size, NULL, error))
        return NULL;
    body[size] = '\0';
    return g_steal_pointer(&body);
}

static const char *error_text_in(JsonObject *reply)
{
    JsonNode *problem = json_object_get_member(reply, "error");
    JsonNode *text = problem && JSON_NODE_HOLDS_OBJECT(problem)
                         ? json_object_get_member(json_node_get_object(problem), "text")
                         : NULL;
    return json_string_or(text, "no reason given");
}

static JsonObject *get_object(const char *url, GError **error)
{
    g_autoptr(SoupMessage) message = soup_message_new(SOUP_METHOD_GET, url);
    if (!message) {
        fail(error, "not a valid URL");
        return NULL;
    }
    soup_message_add_flags(message, SOUP_MESSAGE_NO_REDIRECT);
    g_autofree char *body = read_body(message, error);
    if (!body)
        return NULL;
    g_autoptr(JsonNode) root = json_read(body, NULL);
    guint status = soup_message_get_status(message);
    if (!root || !JSON_NODE_HOLDS_OBJECT(root))
        fail(error, "status %u, and no JSON; is that the server's HTTP address?", status);
    else if (status != SOUP_STATUS_OK)
        fail(error, "status %u: %s", status, error_text_in(json_node_get_object(root)));
    else
        return json_node_dup_object(root);
    return NULL;
}

JsonObject *http_get_object(const Address *address, const char *path, GError **error)
{
    Address target = *address;
    if (!*target.host)
        g_strlcpy(target.host, DEFAULT_HOST, sizeof target.host);
    g_autofree char *authority = address_format(&target);
    g_autofree char *url = g_strconcat("http://", authority, path, NULL);
    g_autoptr(GError) cause = NULL;
    JsonObject *reply = get_object(url, &cause);
    if (!reply) {
        g_autofree char *reason = text_escape(cause->message, -1);
        fail(error, "cannot read %s: %s", url, reason);
    }
    return reply;
}
