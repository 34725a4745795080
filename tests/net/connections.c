#include "tests/support/check.h"

#include "base/limits.h"
#include "net/connection.h"
#include "net/socket.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* One connection, and the far end of its socket. */
typedef struct {
    Reactor *reactor;
    Connection *connection; /* NULL once it has ended. */
    ConnectionEnd how;
    int far_fd;
    int released_fd;
    GString *heard; /* Its input, with "$" for the end of that and "!" for a timer. */
} Pair;

static void received(void *data, const char *bytes, size_t length)
{
    g_string_append_len(((Pair *)data)->heard, bytes, (gssize)length);
}

static void input_ended(void *data)
{
    received(data, "$", 1);
}

static void ended(void *data, ConnectionEnd how)
{
    Pair *pair = data;
    pair->connection = NULL;
    pair->how = how;
}

static const ConnectionHandler handler = {
    .received = received, .input_ended = input_ended, .ended = ended};

static Pair *pair_new(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        g_error("no socket pair");
    Pair *pair = g_new0(Pair, 1);
    pair->reactor = reactor_new(NULL, NULL);
    pair->connection = connection_new(pair->reactor, ends[0], &handler, pair);
    pair->far_fd = ends[1];
    pair->heard = g_string_new(NULL);
    return pair;
}

static void pair_free(Pair *pair)
{
    g_clear_pointer(&pair->connection, connection_free);
    reactor_free(pair->reactor);
    close(pair->far_fd);
    g_string_free(pair->heard, TRUE);
    g_free(pair);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_free)

static void settle(void)
{
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}

static void far_send(const Pair *pair, const char *text)
{
    CHECK_INT(write(pair->far_fd, text, strlen(text)), strlen(text));
}

/* Reads until the connection's side has ended, and returns how many bytes came. */
static size_t far_read_all(const Pair *pair)
{
    size_t total = 0;
    char bytes[LIMIT_READ_BYTES];
    for (ssize_t length = -1; length != 0; total += MAX(length, 0)) {
        settle();
        length = recv(pair->far_fd, bytes, sizeof bytes, MSG_DONTWAIT);
    }
    return total;
}

static void a_peer_that_has_finished_sending_is_still_answered(void)
{
    g_autoptr(Pair) pair = pair_new();
    far_send(pair, "ping");
    shutdown(pair->far_fd, SHUT_WR);
    settle();
    CHECK_STR(pair->heard->str, "ping$");
    connection_send(pair->connection, "pong", 4);
    connection_close(pair->connection);
    CHECK_INT(far_read_all(pair), 4);
    CHECK(!pair->connection);
    CHECK_INT(pair->how, CONNECTION_CLOSED);
}

static void closing_flushes_more_than_the_kernel_holds(void)
{
    g_autoptr(Pair) pair = pair_new();
    char block[LIMIT_READ_BYTES] = {0};
    size_t sent = 0;
    for (; connection_unsent_bytes(pair->connection) == 0; sent += sizeof block) {
        connection_send(pair->connection, block, sizeof block);
        settle();
    }
    connection_close(pair->connection);
    far_send(pair, "too late");
    CHECK_INT(far_read_all(pair), sent);
    CHECK_STR(pair->heard->str, "");
}

static void a_peer_that_never_reads_is_dropped_at_the_limit(void)
{
    g_autoptr(Pair) pair = pair_new();
    char block[LIMIT_READ_BYTES] = {0};
    size_t most_held = 0;
    for (int i = 0; i < 10000 && pair->connection; i++) {
        most_held = MAX(most_held, connection_unsent_bytes(pair->connection));
        connection_send(pair->connection, block, sizeof block);
        settle();
    }
    CHECK(!pair->connection);
    CHECK_INT(pair->how, CONNECTION_OVERFLOWED);
    CHECK(most_held > LIMIT_OUTPUT_BYTES - sizeof block && most_held <= LIMIT_OUTPUT_BYTES);
}

static void a_paused_connection_reads_nothing_until_it_resumes(void)
{
    g_autoptr(Pair) pair = pair_new();
    connection_set_paused(pair->connection, TRUE);
    far_send(pair, "wait");
    settle();
    CHECK_STR(pair->heard->str, "");
    connection_set_paused(pair->connection, FALSE);
    settle();
    CHECK_STR(pair->heard->str, "wait");
}

static void on_deadline(void *pair)
{
    received(pair, "!", 1);
}

static void input_is_read_before_a_deadline_is_judged(void)
{
    g_autoptr(Pair) pair = pair_new();
    Timer deadline;
    timer_init(&deadline, reactor_timers(pair->reactor), on_deadline, pair);
    timer_start(&deadline, 0);
    far_send(pair, "move");
    settle();
    CHECK_STR(pair->heard->str, "move!");
    timer_stop(&deadline);
}

static void *serve_on_another_reactor(void *data)
{
    Pair *pair = data;
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(Reactor) reactor = reactor_new(context, NULL);
    Connection *connection = connection_new(reactor, pair->released_fd, &handler, pair);
    while (pair->heard->len < strlen("one two"))
        g_main_context_iteration(context, TRUE);
    connection_send(connection, "three", 5);
    connection_free(connection);
    return NULL;
}

static void a_socket_passes_to_the_reactor_of_another_thread(void)
{
    g_autoptr(Pair) pair = pair_new();
    far_send(pair, "one");
    settle();
    far_send(pair, " two");
    pair->released_fd = connection_release_socket(g_steal_pointer(&pair->connection));
    settle();
    CHECK_STR(pair->heard->str, "one");
    g_thread_join(g_thread_new("other", serve_on_another_reactor, pair));
    CHECK_STR(pair->heard->str, "one two");
    CHECK_INT(far_read_all(pair), strlen("three"));
}

/* A transport with the habits of TLS. It greets by itself, answers "?" with "!" unseen, reads ahead
 * of what it returns, and is slow to take output and to say goodbye. */
typedef struct {
    GString *input;
    GString *output;
    int n_shutdowns;
} Buffers;

static ssize_t try_again(void)
{
    errno = EAGAIN;
    return -1;
}

static ssize_t buffered_receive(void *state, int fd, char *bytes, size_t size)
{
    Buffers *buffers = state;
    if (buffers->input->len == 0) {
        ssize_t length = recv(fd, bytes, size, 0);
        if (length <= 0)
            return length;
        g_string_append_len(buffers->input, bytes, length);
    }
    *bytes = buffers->input->str[0];
    g_string_erase(buffers->input, 0, 1);
    if (*bytes != '?')
        return 1;
    g_string_append_c(buffers->output, '!');
    return try_again();
}

static ssize_t buffered_send(void *state, int fd, const char *bytes, size_t length)
{
    Buffers *buffers = state;
    if (length > 0)
        g_string_append_c(buffers->output, g_ascii_toupper(*bytes));
    if (send(fd, buffers->output->str, 1, 0) == 1)
        g_string_erase(buffers->output, 0, 1);
    return length > 0;
}

static int buffered_shutdown(void *state, int fd)
{
    if (((Buffers *)state)->n_shutdowns++ == 0)
        return (int)try_again();
    send(fd, ".", 1, 0);
    return shutdown(fd, SHUT_WR);
}

static gboolean holds_input(void *state)
{
    return ((Buffers *)state)->input->len > 0;
}

static gboolean holds_output(void *state)
{
    return ((Buffers *)state)->output->len > 0;
}

static void free_buffers(void *state)
{
    g_autofree Buffers *buffers = state;
    g_string_free(buffers->input, TRUE);
    g_string_free(buffers->output, TRUE);
}

static Pair *buffered_pair_new(const char *read_ahead)
{
    static const Transport transport = {.receive = buffered_receive,
                                        .send = buffered_send,
                                        .shutdown = buffered_shutdown,
                                        .holds_input = holds_input,
                                        .holds_output = holds_output,
                                        .free = free_buffers};
    Pair *pair = pair_new();
    Buffers *buffers = g_new(Buffers, 1);
    *buffers = (Buffers){.input = g_string_new(read_ahead), .output = g_string_new("hi")};
    connection_set_transport(pair->connection, &transport, buffers);
    return pair;
}

static void check_far_end_gets(const Pair *pair, const char *expected)
{
    char text[LIMIT_READ_BYTES] = {0};
    settle();
    recv(pair->far_fd, text, sizeof text - 1, MSG_DONTWAIT);
    CHECK_STR(text, expected);
}

static void a_transport_carries_all_bytes_and_adds_its_own(void)
{
    g_autoptr(Pair) pair = buffered_pair_new("");
    check_far_end_gets(pair, "hi");
    far_send(pair, "?");
    check_far_end_gets(pair, "!");
    far_send(pair, "pi?ng");
    check_far_end_gets(pair, "!");
    CHECK_STR(pair->heard->str, "ping");
    connection_send(pair->connection, "pong", 4);
    connection_close(pair->connection);
    check_far_end_gets(pair, "PONG.");
}

static void input_held_by_a_transport_waits_out_a_pause(void)
{
    g_autoptr(Pair) pair = buffered_pair_new("held");
    connection_set_paused(pair->connection, TRUE);
    settle();
    CHECK_STR(pair->heard->str, "");
    connection_set_paused(pair->connection, FALSE);
    settle();
    CHECK_STR(pair->heard->str, "held");
}

static void a_busy_port_is_explained_with_its_cure(void)
{
    g_autoptr(GError) error = NULL;
    Address address = {.host = DEFAULT_HOST};
    int fd = socket_listen(&address, "--listen", &error);
    REQUIRE(fd >= 0);
    address = socket_local_address(fd);
    CHECK_INT(socket_listen(&address, "--listen", &error), -1);
    CHECK_ERROR(error, "--listen");
    close(fd);
}

static char *origin_of(const char *ipv6)
{
    struct sockaddr_storage from = {.ss_family = AF_INET6};
    inet_pton(AF_INET6, ipv6, &((struct sockaddr_in6 *)&from)->sin6_addr);
    return socket_origin_of(&from);
}

static void an_origin_is_an_ipv4_address_or_an_ipv6_network(void)
{
    g_autofree char *host = origin_of("2001:db8:0:1::1");
    g_autofree char *neighbour = origin_of("2001:db8:0:1:ffff::2");
    g_autofree char *stranger = origin_of("2001:db8:0:2::1");
    g_autofree char *mapped = origin_of("::ffff:192.0.2.1");
    REQUIRE(host && stranger);
    CHECK_STR(neighbour, host);
    CHECK(strcmp(stranger, host) != 0);
    CHECK_STR(mapped, "192.0.2.1");
    CHECK(!origin_of("::1"));
    CHECK(!origin_of("::ffff:127.0.0.9"));
}

SUITE(TEST(a_peer_that_has_finished_sending_is_still_answered),
      TEST(closing_flushes_more_than_the_kernel_holds),
      TEST(a_peer_that_never_reads_is_dropped_at_the_limit),
      TEST(a_paused_connection_reads_nothing_until_it_resumes),
      TEST(input_is_read_before_a_deadline_is_judged), TEST(a_busy_port_is_explained_with_its_cure),
      TEST(a_socket_passes_to_the_reactor_of_another_thread),
      TEST(a_transport_carries_all_bytes_and_adds_its_own),
      TEST(input_held_by_a_transport_waits_out_a_pause),
      TEST(an_origin_is_an_ipv4_address_or_an_ipv6_network))
