#include "tests/support/check.h"

#include "base/limits.h"
#include "net/connection.h"
#include "net/socket.h"

#include <arpa/inet.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* One connection, and the far end of its socket. */
typedef struct {
    Reactor *reactor;
    Connection *connection; /* NULL once it has ended. */
    ConnectionEnd how;
    int far_fd;
    GString *heard; /* Its input, with "$" for the end of that and "!" for a timer. */
} Wire;

static void received(void *data, const char *bytes, size_t length)
{
    g_string_append_len(((Wire *)data)->heard, bytes, (gssize)length);
}

static void input_ended(void *data)
{
    received(data, "$", 1);
}

static void ended(void *data, ConnectionEnd how)
{
    Wire *wire = data;
    wire->connection = NULL;
    wire->how = how;
}

static Wire *wire_new(void)
{
    static const ConnectionHandler handler = {
        .received = received, .input_ended = input_ended, .ended = ended};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        g_error("no socket pair");
    Wire *wire = g_new0(Wire, 1);
    wire->reactor = reactor_new(NULL, NULL);
    wire->connection = connection_new(wire->reactor, ends[0], &handler, wire);
    wire->far_fd = ends[1];
    wire->heard = g_string_new(NULL);
    return wire;
}

static void wire_free(Wire *wire)
{
    g_clear_pointer(&wire->connection, connection_free);
    reactor_free(wire->reactor);
    close(wire->far_fd);
    g_string_free(wire->heard, TRUE);
    g_free(wire);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire, wire_free)

static void settle(void)
{
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}

static void far_send(const Wire *wire, const char *text)
{
    CHECK_INT(write(wire->far_fd, text, strlen(text)), strlen(text));
}

/* Reads until the connection's side has ended, and returns how many bytes came. */
static size_t far_read_all(const Wire *wire)
{
    size_t total = 0;
    char bytes[LIMIT_READ_BYTES];
    for (ssize_t length = -1; length != 0; total += MAX(length, 0)) {
        settle();
        length = recv(wire->far_fd, bytes, sizeof bytes, MSG_DONTWAIT);
    }
    return total;
}

static void a_peer_that_has_finished_sending_is_still_answered(void)
{
    g_autoptr(Wire) wire = wire_new();
    far_send(wire, "ping");
    shutdown(wire->far_fd, SHUT_WR);
    settle();
    CHECK_STR(wire->heard->str, "ping$");
    connection_send(wire->connection, "pong", 4);
    connection_close(wire->connection);
    CHECK_INT(far_read_all(wire), 4);
    CHECK(!wire->connection);
    CHECK_INT(wire->how, CONNECTION_CLOSED);
}

static void closing_flushes_more_than_the_kernel_holds(void)
{
    g_autoptr(Wire) wire = wire_new();
    char block[LIMIT_READ_BYTES] = {0};
    size_t sent = 0;
    for (; connection_unsent_bytes(wire->connection) == 0; sent += sizeof block) {
        connection_send(wire->connection, block, sizeof block);
        settle();
    }
    connection_close(wire->connection);
    far_send(wire, "too late");
    CHECK_INT(far_read_all(wire), sent);
    CHECK_STR(wire->heard->str, "");
}

static void a_peer_that_never_reads_is_dropped_at_the_limit(void)
{
    g_autoptr(Wire) wire = wire_new();
    char block[LIMIT_READ_BYTES] = {0};
    size_t most_held = 0;
    for (int i = 0; i < 10000 && wire->connection; i++) {
        most_held = MAX(most_held, connection_unsent_bytes(wire->connection));
        connection_send(wire->connection, block, sizeof block);
        settle();
    }
    CHECK(!wire->connection);
    CHECK_INT(wire->how, CONNECTION_OVERFLOWED);
    CHECK(most_held > LIMIT_OUTPUT_BYTES - sizeof block && most_held <= LIMIT_OUTPUT_BYTES);
}

static void a_paused_connection_reads_nothing_until_it_resumes(void)
{
    g_autoptr(Wire) wire = wire_new();
    connection_set_paused(wire->connection, TRUE);
    far_send(wire, "wait");
    settle();
    CHECK_STR(wire->heard->str, "");
    connection_set_paused(wire->connection, FALSE);
    settle();
    CHECK_STR(wire->heard->str, "wait");
}

static void on_deadline(void *wire)
{
    received(wire, "!", 1);
}

static void input_is_read_before_a_deadline_is_judged(void)
{
    g_autoptr(Wire) wire = wire_new();
    Timer deadline;
    timer_init(&deadline, reactor_timers(wire->reactor), on_deadline, wire);
    timer_start(&deadline, 0);
    far_send(wire, "move");
    settle();
    CHECK_STR(wire->heard->str, "move!");
    timer_stop(&deadline);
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
      TEST(an_origin_is_an_ipv4_address_or_an_ipv6_network))
