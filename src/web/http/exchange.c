#include "web/http/exchange.h"

#include "base/log.h"
#include "web/http/problem.h"

#include <libsoup/soup.h>
#include <string.h>

#define BLANK_LINE "\r\n\r\n"
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

struct Http {
    GMainContext *context; /* libsoup's own, run only inside http_respond(). */
    SoupServer *server;
    GSocketAddress *nowhere;
    HttpHandler handler;
    void *data;
    /* Of the exchange in progress. */
    Response response;
    gboolean has_body;
    gboolean is_answered;
};

static void on_got_headers(SoupServerMessage *message, Http *http)
{
    SoupMessageHeaders *headers = soup_server_message_get_request_headers(message);
    /* A range past the body's end would give a broken 206, and criticals. */
    soup_message_headers_remove(headers, "Range");
    const char *length = soup_message_headers_get_list(headers, "Content-Length");
    http->has_body = (length && length[strspn(length, "0")]) ||
                     soup_message_headers_get_list(headers, "Transfer-Encoding");
}

static void on_request_started(SoupServer *server, SoupServerMessage *message, Http *http)
{
    g_signal_connect(message, "got-headers", G_CALLBACK(on_got_headers), http);
}

static gboolean accepts_html(SoupServerMessage *message)
{
    const char *accept =
        soup_message_headers_get_list(soup_server_message_get_request_headers(message), "Accept");
    GSList *types = accept ? soup_header_parse_quality_list(accept, NULL) : NULL;
    gboolean found = FALSE;
    for (const GSList *type = types; type; type = type->next)
        found |= g_ascii_strncasecmp(type->data, "text/html", strlen("text/html")) == 0;
    soup_header_free_list(types);
    return found;
}

static void set_headers(SoupMessageHeaders *headers, const HttpResponse *reply, guint status)
{
    soup_message_headers_replace(headers, "Content-Type", reply->content_type);
    soup_message_headers_replace(headers, "Connection", "close");
    soup_message_headers_replace(headers, "Cache-Control", "no-store");
    soup_message_headers_replace(headers, "X-Content-Type-Options", "nosniff");
    soup_message_headers_replace(headers, "Content-Security-Policy", CONTENT_POLICY);
    if (status == SOUP_STATUS_METHOD_NOT_ALLOWED)
        soup_message_headers_replace(headers, "Allow", "GET, HEAD");
    if (reply->csv_name) {
        g_autofree char *value =
            g_strdup_printf("attachment; filename=\"%s.csv\"", reply->csv_name);
        soup_message_headers_replace(headers, "Content-Disposition", value);
    }
}

static void announce_stream(Http *http, SoupServerMessage *message, HttpStream *stream)
{
    SoupMessageHeaders *headers = soup_server_message_get_response_headers(message);
    /* Chunks let the reader tell a whole download from one that was cut short. */
    http->response.is_chunked =
        stream->next && soup_server_message_get_http_version(message) == SOUP_HTTP_1_1;
    soup_message_headers_set_encoding(headers, http->response.is_chunked ? SOUP_ENCODING_CHUNKED
                                                                         : SOUP_ENCODING_EOF);
    soup_message_headers_replace(headers, "X-Accel-Buffering", "no"); /* For nginx. */
    soup_message_body_complete(soup_server_message_get_response_body(message));
    if (soup_server_message_get_method(message) == SOUP_METHOD_HEAD)
        stream->free(stream);
    else
        http->response.stream = stream;
}

static void on_request(SoupServer *server, SoupServerMessage *message, const char *path,
                       GHashTable *decoded_query, gpointer data)
{
    Http *http = data;
    const char *query = g_uri_get_query(soup_server_message_get_uri(message));
    /* Without a Host header, as in HTTP/1.0, libsoup leaves the query in the path. */
    g_auto(GStrv) parts = g_strsplit(*path ? path : "/", "?", 2);
    HttpRequest request = {.method = soup_server_message_get_method(message),
                       .path = parts[0],
                       .query = query ?: parts[1] ?: "",
                       .wants_html = accepts_html(message)};
    HttpResponse reply = {.content_type = TYPE_JSON, .body = g_string_new(NULL)};
    guint status = SOUP_STATUS_OK;
    g_autoptr(GError) error = NULL;
    if (!http->handler(http->data, &request, &reply, &error)) {
        if (error->domain != PROBLEM_ERROR)
            log_event(LOG_KIND_WARNING, "http-failed", "cannot answer HTTP: %s", error->message);
        reply.content_type = TYPE_JSON;
        status = problem_render(error, reply.body);
    }
    if (reply.body->len > 0 && reply.body->str[reply.body->len - 1] != '\n')
        g_string_append_c(reply.body, '\n'); /* For whoever reads it in a terminal. */

    g_autoptr(GBytes) body = g_string_free_to_bytes(reply.body);
    soup_server_message_set_status(message, status, NULL);
    set_headers(soup_server_message_get_response_headers(message), &reply, status);
    if (reply.stream)
        announce_stream(http, message, reply.stream);
    else
        soup_message_body_append_bytes(soup_server_message_get_response_body(message), body);
    http->is_answered = TRUE;
}

Http *http_new(HttpHandler handler, void *data)
{
    Http *http = g_new0(Http, 1);
    http->context = g_main_context_new();
    http->server = soup_server_new("raw-paths", TRUE, NULL);
    http->nowhere = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    http->handler = handler;
    http->data = data;
    soup_server_add_handler(http->server, NULL, on_request, http, NULL);
    g_signal_connect(http->server, "request-started", G_CALLBACK(on_request_started), http);
    return http;
}

void http_free(Http *http)
{
    g_object_unref(http->server);
    g_object_unref(http->nowhere);
    g_main_context_unref(http->context);
    g_free(http);
}

GBytes *http_refusal(const GError *error)
{
    g_autoptr(GString) body = g_string_new(NULL);
    guint status = problem_render(error, body);
    /* libsoup has no phrase for 431. */
    const char *phrase = status == 431 ? "Request Too Long" : soup_status_get_phrase(status);
    char *text = g_strdup_printf("HTTP/1.1 %u %s\r\nContent-Type: " TYPE_JSON "\r\n"
                                 "Content-Length: %zu\r\nConnection: close" BLANK_LINE "%s",
                                 status, phrase, body->len, body->str);
    return g_bytes_new_take(text, strlen(text));
}

static GBytes *run_soup(Http *http, GBytes *head)
{
    g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(head);
    g_autoptr(GOutputStream) output = g_memory_output_stream_new_resizable();
    g_autoptr(GIOStream) stream = g_simple_io_stream_new(input, output);
    g_main_context_push_thread_default(http->context);
    soup_server_accept_iostream(http->server, stream, http->nowhere, http->nowhere, NULL);
    while (g_main_context_iteration(http->context, FALSE))
        continue;
    g_main_context_pop_thread_default(http->context);
    g_output_stream_close(output, NULL, NULL);
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(output));
}

/* Leaves out the empty body that libsoup wrote in a stream's place. */
static GBytes *only_head(GBytes *written)
{
    gsize length = 0;
    const char *text = g_bytes_get_data(written, &length);
    const char *blank = g_strstr_len(text, (gssize)length, BLANK_LINE);
    return g_bytes_new_from_bytes(written, 0, blank - text + strlen(BLANK_LINE));
}

Response http_respond(Http *http, GBytes *head)
{
    http->response = (Response){0};
    http->has_body = http->is_answered = FALSE;
    g_autoptr(GBytes) written = run_soup(http, head);
    Response response = http->response;
    if (http->is_answered && !http->has_body && g_bytes_get_size(written) > 0) {
        response.bytes = response.stream ? only_head(written) : g_steal_pointer(&written);
        return response;
    }

    if (response.stream)
        response.stream->free(response.stream);
    g_autoptr(GError) error = NULL;
    if (http->has_body)
        problem(&error, PROBLEM_BODY, "this API is read-only: use GET or HEAD, with no body");
    else
        problem(&error, PROBLEM_BAD_REQUEST,
                "this port speaks HTTP/1.1 and cannot read that request; players use another port");
    return (Response){.bytes = http_refusal(error)};
}
