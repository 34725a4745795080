#include "net/websocket.h"

#include "base/limits.h"

#include <errno.h>
#include <gnutls/crypto.h>
#include <string.h>
#include <sys/socket.h>
#include <wslay/wslay.h>

/* Longer than a line may be, so that the protocol gets to say what is wrong with most long ones. */
#define MESSAGE_BYTES (4 * LIMIT_LINE_BYTES)
#define FRAMED_AT_ONCE_BYTES (16 * 1024)
/* Only a peer that sends pings and reads nothing can make the frames pile up beyond that. */
#define UNSENT_FRAMES_BYTES (64 * 1024)

typedef struct {
    wslay_event_context_ptr context;
    int fd;
    gboolean may_read; /* wslay would read for as long as a peer keeps sending. */
    gboolean has_input_ended;
    GString *lines;  /* Received, and not yet taken; or NULL. */
    GString *frames; /* Not yet taken by the socket; or NULL. */
} WebSocket;

static void append(GString **buffer, const void *bytes, size_t length)
{
    *buffer = g_string_append_len(*buffer ?: g_string_new(NULL), bytes, (gssize)length);
}

static void discard(GString **buffer, size_t length)
{
    if (*buffer && g_string_erase(*buffer, 0, (gssize)MIN(length, (*buffer)->len))->len == 0)
        g_string_free(g_steal_pointer(buffer), TRUE);
}

static ssize_t on_recv(wslay_event_context_ptr context, uint8_t *bytes, size_t size, int flags,
                       void *data)
{
    WebSocket *socket = data;
    ssize_t length = socket->may_read ? recv(socket->fd, bytes, size, 0) : -1;
    gboolean is_broken = socket->may_read && length < 0 && errno != EAGAIN && errno != EINTR;
    socket->may_read = FALSE;
    socket->has_input_ended |= length == 0;
    if (length > 0)
        return length;
    wslay_event_set_error(context, is_broken ? WSLAY_ERR_CALLBACK_FAILURE : WSLAY_ERR_WOULDBLOCK);
    return -1;
}

/* Frames are gathered, so that a turn's lines cost one system call. */
static ssize_t on_send(wslay_event_context_ptr context, const uint8_t *bytes, size_t length,
                       int flags, void *data)
{
    append(&((WebSocket *)data)->frames, bytes, length);
    return (ssize_t)length;
}

static void on_message(wslay_event_context_ptr context,
                       const struct wslay_event_on_msg_recv_arg *message, void *data)
{
    WebSocket *socket = data;
    if (message->opcode == WSLAY_BINARY_FRAME) {
        wslay_event_queue_close(context, WSLAY_CODE_UNSUPPORTED_DATA, NULL, 0);
        wslay_event_shutdown_read(context);
    } else if (message->opcode == WSLAY_TEXT_FRAME && message->msg_length > 0) {
        append(&socket->lines, message->msg, message->msg_length);
        if (message->msg[message->msg_length - 1] != '\n')
            append(&socket->lines, "\n", 1);
    }
}

static gboolean has_ended(const WebSocket *socket)
{
    return socket->has_input_ended || !wslay_event_want_read(socket->context);
}

static ssize_t websocket_receive(void *state, int fd, char *bytes, size_t size)
{
    WebSocket *socket = state;
    if (!socket->lines && !has_ended(socket)) {
        socket->fd = fd;
        socket->may_read = TRUE;
        /* The lines that came before a bad frame still count. */
        if (wslay_event_recv(socket->context) != 0)
            socket->has_input_ended = TRUE;
        if (wslay_event_send(socket->context) != 0 ||
            (socket->frames && socket->frames->len > UNSENT_FRAMES_BYTES))
            return transport_fail(ECONNRESET);
    }
    if (!socket->lines)
        return has_ended(socket) ? 0 : transport_fail(EAGAIN);
    size_t length = MIN(size, socket->lines->len);
    memcpy(bytes, socket->lines->str, length);
    discard(&socket->lines, length);
    return (ssize_t)length;
}

static gboolean send_frames(WebSocket *socket, int fd)
{
    ssize_t n_sent =
        socket->frames ? send(fd, socket->frames->str, socket->frames->len, MSG_NOSIGNAL) : 0;
    if (n_sent > 0)
        discard(&socket->frames, n_sent);
    return n_sent >= 0;
}

/* After a close wslay takes no more messages, and the lines are dropped. */
static size_t frame_lines(WebSocket *socket, const char *bytes, size_t length)
{
    size_t n_taken = 0;
    while (n_taken < MIN(length, FRAMED_AT_ONCE_BYTES)) {
        const char *line = bytes + n_taken;
        const char *end = memchr(line, '\n', length - n_taken) ?: bytes + length;
        struct wslay_event_msg message = {
            .opcode = WSLAY_TEXT_FRAME, .msg = (const uint8_t *)line, .msg_length = end - line};
        wslay_event_queue_msg(socket->context, &message);
        n_taken = MIN(n_taken + message.msg_length + 1, length);
    }
    wslay_event_send(socket->context);
    return n_taken;
}

static ssize_t websocket_send(void *state, int fd, const char *bytes, size_t length)
{
    WebSocket *socket = state;
    size_t n_taken = 0;
    gboolean is_sent = send_frames(socket, fd);
    while (is_sent && !socket->frames && n_taken < length) {
        n_taken += frame_lines(socket, bytes + n_taken, length - n_taken);
        is_sent = send_frames(socket, fd);
    }
    return is_sent || n_taken > 0 ? (ssize_t)n_taken : -1;
}

static int websocket_shutdown(void *state, int fd)
{
    WebSocket *socket = state;
    wslay_event_queue_close(socket->context, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
    wslay_event_send(socket->context);
    if (!send_frames(socket, fd))
        return -1;
    return socket->frames ? (int)transport_fail(EAGAIN) : shutdown(fd, SHUT_WR);
}

/* The end counts too, since a close frame leaves nothing in the socket to wake us. */
static gboolean websocket_holds_input(void *state)
{
    const WebSocket *socket = state;
    return socket->lines || has_ended(socket);
}

static gboolean websocket_holds_output(void *state)
{
    return ((WebSocket *)state)->frames != NULL;
}

static void websocket_free(void *state)
{
    WebSocket *socket = state;
    wslay_event_context_free(socket->context);
    discard(&socket->lines, G_MAXSIZE);
    discard(&socket->frames, G_MAXSIZE);
    g_free(socket);
}

const Transport websocket_transport = {.receive = websocket_receive,
                                       .send = websocket_send,
                                       .shutdown = websocket_shutdown,
                                       .holds_input = websocket_holds_input,
                                       .holds_output = websocket_holds_output,
                                       .free = websocket_free};

static int on_mask_needed(wslay_event_context_ptr context, uint8_t *mask, size_t size, void *data)
{
    return gnutls_rnd(GNUTLS_RND_NONCE, mask, size) == 0 ? 0 : -1;
}

static const struct wslay_event_callbacks callbacks = {.recv_callback = on_recv,
                                                       .send_callback = on_send,
                                                       .genmask_callback = on_mask_needed,
                                                       .on_msg_recv_callback = on_message};

void websocket_attach_client(Connection *connection)
{
    WebSocket *socket = g_new0(WebSocket, 1);
    if (wslay_event_context_client_init(&socket->context, &callbacks, socket) != 0)
        g_error("out of memory");
    wslay_event_config_set_max_recv_msg_length(socket->context, LIMIT_OUTPUT_BYTES);
    connection_set_transport(connection, &websocket_transport, socket);
}

void *websocket_new(void)
{
    WebSocket *socket = g_new0(WebSocket, 1);
    if (wslay_event_context_server_init(&socket->context, &callbacks, socket) != 0)
        g_error("out of memory");
    wslay_event_config_set_max_recv_msg_length(socket->context, MESSAGE_BYTES);
    return socket;
}

void websocket_attach(Connection *connection)
{
    connection_set_transport(connection, &websocket_transport, websocket_new());
}
