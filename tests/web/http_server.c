/* Downloads that stall or fail, on a clock that the test moves. */
#include "web/http/http_server.h"

#include "base/error.h"
#include "base/limits.h"
#include "net/socket.h"
#include "tests/support/check.h"

#include <string.h>
#include <unistd.h>

#define MOST_READS 100000

/* A download that never ends, and its reader. */
typedef struct {
    HttpStream stream;
    gboolean has_begun;
    gboolean is_failing;
    gboolean is_freed;
    Reactor *reactor;
    HttpServer *http_server;
    int reader;
} Download;

static gboolean next_piece(HttpStream *stream, GString *piece, GError **error)
{
    Download *download = (Download *)stream;
    download->has_begun = TRUE;
    if (download->is_failing)
        return fail(error, "the disk is gone");
    g_string_append_printf(piece, "%*s", LIMIT_HTTP_PIECE_BYTES, "");
    return TRUE;
}

static void note_freed(HttpStream *stream)
{
    ((Download *)stream)->is_freed = TRUE;
}

static gboolean answer(void *stream, const HttpRequest *request, HttpResponse *response,
                       GError **error)
{
    response->stream = stream;
    return TRUE;
}

static void send_until_stalled(void)
{
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}

static void begin(Download *download)
{
    static const HttpHandler handler = {.answer = answer};
    static const char request[] = "GET / HTTP/1.1\r\nHost: test\r\n\r\n";
    int fd = socket_listen(&(Address){.host = "127.0.0.1"}, "--http", NULL);
    Address address = socket_local_address(fd);
    *download = (Download){.stream = {.next = next_piece, .free = note_freed},
                           .reactor = reactor_new(NULL, NULL),
                           .reader = socket_connect(&address, NULL)};
    download->http_server = http_server_new(download->reactor, fd, 1, &handler, download, NULL);
    CHECK_INT(write(download->reader, request, strlen(request)), strlen(request));
    while (!download->has_begun)
        g_main_context_iteration(NULL, TRUE);
    send_until_stalled();
}

static void end(Download *download)
{
    close(download->reader);
    http_server_free(download->http_server);
    reactor_free(download->reactor);
}

static void a_stalled_response_is_cut_off(void)
{
    Download download;
    begin(&download);
    timers_pass(reactor_timers(download.reactor), LIMIT_HTTP_STALL_MS / 2);
    CHECK_INT(http_server_connections(download.http_server), 1);
    timers_pass(reactor_timers(download.reactor), LIMIT_HTTP_STALL_MS / 2);
    CHECK_INT(http_server_connections(download.http_server), 0);
    CHECK(download.is_freed);
    end(&download);
}

static void reading_puts_the_deadline_off(void)
{
    Download download;
    begin(&download);
    const Timers *timers = reactor_timers(download.reactor);
    gint64 due_ms = timers_next_due_ms(timers);
    char bytes[LIMIT_READ_BYTES];
    for (int i = 0; i < MOST_READS && timers_next_due_ms(timers) <= due_ms; i++) {
        REQUIRE(read(download.reader, bytes, sizeof bytes) > 0);
        send_until_stalled();
    }
    CHECK(timers_next_due_ms(timers) > due_ms);
    CHECK(!download.is_freed);
    end(&download);
}

static void a_failed_download_lacks_its_last_chunk(void)
{
    Download download;
    begin(&download);
    download.is_failing = TRUE;
    g_autoptr(GString) received = g_string_new(NULL);
    char bytes[LIMIT_READ_BYTES];
    for (ssize_t length = 0; (length = read(download.reader, bytes, sizeof bytes)) > 0;) {
        g_string_append_len(received, bytes, length);
        send_until_stalled();
    }
    CHECK(strstr(received->str, "Transfer-Encoding: chunked\r\n"));
    CHECK(g_str_has_suffix(received->str, " \r\n"));
    end(&download);
    CHECK(download.is_freed);
}

SUITE(TEST(a_failed_download_lacks_its_last_chunk), TEST(a_stalled_response_is_cut_off),
      TEST(reading_puts_the_deadline_off))
