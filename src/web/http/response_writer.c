#include "web/http/response_writer.h"

#include <libsoup/soup.h>

#define WEBSOCKET_GUID "258EAFA5-E914-47DA-95CA-C5AB0DC85B11" /* From RFC 6455. */

#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

struct ResponseWriter {
    GMainContext *context;
    SoupServer *server;
    SoupServerMessage *message; /* NULL once libsoup has written all of it. */
    GMemoryOutputStream *output;
};

static void on_finished(ResponseWriter *writer)
{
    g_clear_object(&writer->message);
}

static void hold_message(SoupServer *server, SoupServerMessage *message, const char *path,
                         GHashTable *query, gpointer data)
{
    ResponseWriter *writer = data;
    writer->message = g_object_ref(message);
    g_signal_connect_swapped(message, "finished", G_CALLBACK(on_finished), writer);
    soup_server_message_pause(message);
}

/* libsoup writes only in answer to a request, so it gets a minimal one. The real one may be
 * unreadable, and libsoup would answer a Range, an Expect or a bad URL in it by itself. */
static void begin_message(ResponseWriter *writer, ResponseOptions options)
{
    char *request = g_strdup_printf("%s / HTTP/1.%d\r\nHost: localhost\r\n\r\n",
                                    options.is_head ? "HEAD" : "GET", options.is_http_1_0 ? 0 : 1);
    g_autoptr(GInputStream) input = g_memory_input_stream_new_from_data(request, -1, g_free);
    g_autoptr(GIOStream) stream = g_simple_io_stream_new(input, G_OUTPUT_STREAM(writer->output));
    g_autoptr(GInetAddress) host = g_inet_address_new_loopback(G_SOCKET_FAMILY_IPV4);
    g_autoptr(GSocketAddress) unused = g_inet_socket_address_new(host, 0);
    soup_server_add_handler(writer->server, NULL, hold_message, writer, NULL);
    g_main_context_push_thread_default(writer->context);
    soup_server_accept_iostream(writer->server, stream, unused, unused, NULL);
    while (!writer->message)
        g_main_context_iteration(writer->context, TRUE);
    g_main_context_pop_thread_default(writer->context);
}

static void set_head(SoupServerMessage *message, const HttpResponse *response,
                     ResponseOptions options)
{
    /* libsoup has no phrase for these. */
    const char *phrase = options.status == 421   ? "Misdirected Request"
                         : options.status == 431 ? "Request Too Long"
                                                 : NULL;
    soup_server_message_set_status(message, options.status, phrase);
    SoupMessageHeaders *headers = soup_server_message_get_response_headers(message);
    soup_message_headers_replace(headers, "Content-Type", response->content_type);
    soup_message_headers_replace(headers, "Connection", "close");
    soup_message_headers_replace(headers, "Cache-Control", "no-store");
    soup_message_headers_replace(headers, "X-Content-Type-Options", "nosniff");
    soup_message_headers_replace(headers, "Content-Security-Policy", CONTENT_POLICY);
    if (options.status == SOUP_STATUS_METHOD_NOT_ALLOWED)
        soup_message_headers_replace(headers, "Allow", "GET, HEAD");
    if (response->csv_name) {
        g_autofree char *value =
            g_strdup_printf("attachment; filename=\"%s.csv\"", response->csv_name);
        soup_message_headers_replace(headers, "Content-Disposition", value);
    }
    if (response->stream) {
        /* Chunks let the reader tell a whole download from one that was cut short. */
        gboolean is_chunked = response->stream->next && !options.is_http_1_0;
        soup_message_headers_set_encoding(headers,
                                          is_chunked ? SOUP_ENCODING_CHUNKED : SOUP_ENCODING_EOF);
        soup_message_headers_replace(headers, "X-Accel-Buffering", "no"); /* For nginx. */
    }
}

/* libsoup pauses again by itself when it needs more of the body. */
static void encode(ResponseWriter *writer, const GString *piece, gboolean is_last, GString *out)
{
    SoupMessageBody *body = soup_server_message_get_response_body(writer->message);
    if (piece->len > 0)
        soup_message_body_append(body, SOUP_MEMORY_COPY, piece->str, piece->len);
    if (is_last)
        soup_message_body_complete(body);
    g_main_context_push_thread_default(writer->context);
    soup_server_message_unpause(writer->message);
    /* The end is waited for, since libsoup writes the last chunk on one of GIO's threads. */
    while (writer->message && (is_last || g_main_context_pending(writer->context)))
        g_main_context_iteration(writer->context, is_last);
    g_main_context_pop_thread_default(writer->context);
    g_string_append_len(out, g_memory_output_stream_get_data(writer->output),
                        (gssize)g_memory_output_stream_get_data_size(writer->output));
    if (writer->message) {
        g_seekable_seek(G_SEEKABLE(writer->output), 0, G_SEEK_SET, NULL, NULL);
        g_seekable_truncate(G_SEEKABLE(writer->output), 0, NULL, NULL);
    }
}

ResponseWriter *response_writer_new(GMainContext *context, const HttpResponse *response,
                                    ResponseOptions options, GString *out)
{
    ResponseWriter *writer = g_new0(ResponseWriter, 1);
    writer->context = context;
    writer->server = soup_server_new(NULL, NULL);
    writer->output = G_MEMORY_OUTPUT_STREAM(g_memory_output_stream_new_resizable());
    begin_message(writer, options);
    set_head(writer->message, response, options);
    soup_message_body_set_accumulate(soup_server_message_get_response_body(writer->message), FALSE);
    encode(writer, response->body, !response->stream, out);
    return writer;
}

char *response_for_upgrade(const char *websocket_key)
{
    g_autofree char *text = g_strconcat(websocket_key, WEBSOCKET_GUID, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    guint8 digest[20];
    gsize length = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &length);
    g_autofree char *accept = g_base64_encode(digest, length);
    return g_strdup_printf("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                           "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                           accept);
}

void response_writer_add(ResponseWriter *writer, const GString *piece, GString *out)
{
    encode(writer, piece, piece->len == 0, out);
}

void response_writer_free(ResponseWriter *writer)
{
    if (writer->message) {
        /* This is how libsoup is told to let go of an unfinished response. */
        g_object_unref(soup_server_message_steal_connection(writer->message));
        g_object_unref(writer->message);
    }
    g_object_unref(writer->server);
    g_object_unref(writer->output);
    g_free(writer);
}
