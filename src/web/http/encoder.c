#include "web/http/encoder.h"

#include <libsoup/soup.h>

#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

struct HttpEncoder {
    GMainContext *context;
    SoupServer *server;
    SoupServerMessage *message; /* NULL once libsoup has written all of it. */
    GMemoryOutputStream *output;
};

static void on_finished(HttpEncoder *encoder)
{
    g_clear_object(&encoder->message);
}

static void hold_message(SoupServer *server, SoupServerMessage *message, const char *path,
                         GHashTable *query, gpointer data)
{
    HttpEncoder *encoder = data;
    encoder->message = g_object_ref(message);
    g_signal_connect_swapped(message, "finished", G_CALLBACK(on_finished), encoder);
    soup_server_message_pause(message);
}

/* libsoup writes only in answer to a request, so it gets a minimal one. The real one may be
 * unreadable, and libsoup would answer a Range, an Expect or a bad URL in it by itself. */
static void begin_message(HttpEncoder *encoder, HttpEncoderOptions options)
{
    char *request = g_strdup_printf("%s / HTTP/1.%d\r\nHost: localhost\r\n\r\n",
                                    options.is_head ? "HEAD" : "GET", options.is_http_1_0 ? 0 : 1);
    g_autoptr(GInputStream) input = g_memory_input_stream_new_from_data(request, -1, g_free);
    g_autoptr(GIOStream) stream = g_simple_io_stream_new(input, G_OUTPUT_STREAM(encoder->output));
    g_autoptr(GInetAddress) host = g_inet_address_new_loopback(G_SOCKET_FAMILY_IPV4);
    g_autoptr(GSocketAddress) unused = g_inet_socket_address_new(host, 0);
    soup_server_add_handler(encoder->server, NULL, hold_message, encoder, NULL);
    g_main_context_push_thread_default(encoder->context);
    soup_server_accept_iostream(encoder->server, stream, unused, unused, NULL);
    while (!encoder->message)
        g_main_context_iteration(encoder->context, TRUE);
    g_main_context_pop_thread_default(encoder->context);
}

static void set_head(SoupServerMessage *message, const HttpResponse *response,
                     HttpEncoderOptions options)
{
    /* libsoup has no phrase for 431. */
    soup_server_message_set_status(message, options.status,
                                   options.status == 431 ? "Request Too Long" : NULL);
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
static void encode(HttpEncoder *encoder, const GString *piece, gboolean is_last, GString *out)
{
    SoupMessageBody *body = soup_server_message_get_response_body(encoder->message);
    if (piece->len > 0)
        soup_message_body_append(body, SOUP_MEMORY_COPY, piece->str, piece->len);
    if (is_last)
        soup_message_body_complete(body);
    g_main_context_push_thread_default(encoder->context);
    soup_server_message_unpause(encoder->message);
    /* The end is waited for, since libsoup writes the last chunk on one of GIO's threads. */
    while (encoder->message && (is_last || g_main_context_pending(encoder->context)))
        g_main_context_iteration(encoder->context, is_last);
    g_main_context_pop_thread_default(encoder->context);
    g_string_append_len(out, g_memory_output_stream_get_data(encoder->output),
                        (gssize)g_memory_output_stream_get_data_size(encoder->output));
    if (encoder->message) {
        g_seekable_seek(G_SEEKABLE(encoder->output), 0, G_SEEK_SET, NULL, NULL);
        g_seekable_truncate(G_SEEKABLE(encoder->output), 0, NULL, NULL);
    }
}

HttpEncoder *http_encoder_new(GMainContext *context, const HttpResponse *response,
                              HttpEncoderOptions options, GString *out)
{
    HttpEncoder *encoder = g_new0(HttpEncoder, 1);
    encoder->context = context;
    encoder->server = soup_server_new(NULL, NULL);
    encoder->output = G_MEMORY_OUTPUT_STREAM(g_memory_output_stream_new_resizable());
    begin_message(encoder, options);
    set_head(encoder->message, response, options);
    soup_message_body_set_accumulate(soup_server_message_get_response_body(encoder->message),
                                     FALSE);
    encode(encoder, response->body, !response->stream, out);
    return encoder;
}

void http_encoder_add(HttpEncoder *encoder, const GString *piece, GString *out)
{
    encode(encoder, piece, piece->len == 0, out);
}

void http_encoder_free(HttpEncoder *encoder)
{
    if (encoder->message) {
        /* This is how libsoup is told to let go of an unfinished response. */
        g_object_unref(soup_server_message_steal_connection(encoder->message));
        g_object_unref(encoder->message);
    }
    g_object_unref(encoder->server);
    g_object_unref(encoder->output);
    g_free(encoder);
}
