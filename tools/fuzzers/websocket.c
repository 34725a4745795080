/* A browser's WebSocket frames: whatever they are, the protocol gets whole lines of UTF-8, and
 * the same ones however the bytes were split. An input is what follows the handshake. */
#include "net/websocket.h"
#include "tools/fuzzers/support/fuzz.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#define MOST_BYTES 16384

/* Returns FALSE once the input has ended or broken. */
static gboolean take_lines(void *state, int fd, GString *lines)
{
    for (;;) {
        char bytes[100];
        ssize_t length = websocket_transport.receive(state, fd, bytes, sizeof bytes);
        if (length <= 0)
            return length < 0 && errno == EAGAIN;
        g_string_append_len(lines, bytes, length);
    }
}

static GString *read_in_pieces(const char *bytes, size_t size, size_t piece)
{
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "sockets can be had");
    void *state = websocket_new();
    GString *lines = g_string_new(NULL);
    gboolean is_open = TRUE;
    for (size_t at = 0; at < size && is_open; at += piece) {
        EXPECT(write(ends[1], bytes + at, MIN(piece, size - at)) > 0, "the socket has room");
        is_open = take_lines(state, ends[0], lines);
    }
    websocket_transport.send(state, ends[0], "pong\n", 5);
    websocket_transport.shutdown(state, ends[0]);
    websocket_transport.free(state);
    close(ends[0]);
    close(ends[1]);
    return lines;
}

void fuzz_one(const char *bytes, size_t size)
{
    size = MIN(size, MOST_BYTES);
    g_autoptr(GString) lines = read_in_pieces(bytes, size, 2048);
    g_autoptr(GString) split = read_in_pieces(bytes, size, 7);
    fuzz_trace("lines:", lines->str, (gssize)lines->len);
    EXPECT(g_string_equal(lines, split), "splitting changes nothing");
    EXPECT(lines->len == 0 || lines->str[lines->len - 1] == '\n', "each message ends its line");
    EXPECT(lines->len <= size, "no line is longer than its frames");
    for (gsize i = 0; i < lines->len; i++)
        lines->str[i] = lines->str[i] ? lines->str[i] : ' ';
    EXPECT(g_utf8_validate_len(lines->str, lines->len, NULL), "lines are UTF-8");
}
