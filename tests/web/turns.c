/* Who is answered first when many ask at once. The server runs only when the test lets it. */
#include "base/limits.h"
#include "net/socket.h"
#include "tests/support/check.h"
#include "web/http/http_server.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#define CROWD (LIMIT_HTTP_SLICE_JOBS + 8)

typedef struct {
    Reactor *reactor;
    HttpServer *server;
    Address address;
    GArray *sockets;
    GString *answered; /* The second letter of each path. */
    gboolean is_busy;
} Site;

static gint64 cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static gboolean answer(void *data, const HttpRequest *request, HttpResponse *response,
                       GError **error)
{
    g_string_append_c(((Site *)data)->answered, request->path[1]);
    if (g_str_equal(request->path, "/costly")) {
        for (gint64 until_ms = cpu_ms() + 2 * LIMIT_HTTP_BURST_MS; cpu_ms() < until_ms;)
            continue;
    }
    return TRUE;
}

static gboolean is_urgent(const HttpRequest *request)
{
    return g_str_equal(request->path, "/urgent");
}

static gboolean is_busy(void *site)
{
    return ((Site *)site)->is_busy;
}

static void open_site(Site *site, guint max_connections)
{
    static const HttpHandler handler = {
        .answer = answer, .is_urgent = is_urgent, .is_busy = is_busy};
    int fd = socket_listen(&(Address){.host = "127.0.0.1"}, "--http", NULL);
    *site = (Site){.reactor = reactor_new(NULL, NULL),
                   .address = socket_local_address(fd),
                   .sockets = g_array_new(FALSE, FALSE, sizeof(int)),
                   .answered = g_string_new(NULL)};
    site->server = http_server_new(site->reactor, fd, max_connections, &handler, site, NULL);
}

static void close_site(Site *site)
{
    for (guint i = 0; i < site->sockets->len; i++)
        close(g_array_index(site->sockets, int, i));
    http_server_free(site->server);
    reactor_free(site->reactor);
    g_array_unref(site->sockets);
    g_string_free(site->answered, TRUE);
}

static void ask(Site *site, const char *path)
{
    int fd = socket_connect(&site->address, NULL);
    g_autofree char *request = g_strdup_printf("GET %s HTTP/1.0\r\n\r\n", path);
    CHECK_INT(write(fd, request, strlen(request)), strlen(request));
    g_array_append_val(site->sockets, fd);
}

static void run_until_answered(Site *site, gsize n_requests)
{
    while (site->answered->len < n_requests)
        g_main_context_iteration(NULL, TRUE);
}

static void a_crowd_on_one_route_delays_no_other(void)
{
    Site site;
    open_site(&site, LIMIT_HTTP_CONNECTIONS);
    for (int i = 0; i < CROWD; i++)
        ask(&site, i % 2 ? "/slow/1" : "/slow/2");
    ask(&site, "/other");
    ask(&site, "/urgent");
    run_until_answered(&site, 2);
    CHECK(site.answered->len < CROWD);
    run_until_answered(&site, CROWD + 2);
    CHECK(g_str_has_prefix(site.answered->str, "usos"));
    close_site(&site);
}

static void waiting_requests_give_way_when_the_server_is_full(void)
{
    Site site;
    open_site(&site, 4);
    for (int i = 0; i < 4; i++)
        ask(&site, "/slow");
    while (http_server_connections(site.server) < 4)
        g_main_context_iteration(NULL, TRUE);
    ask(&site, "/urgent");
    run_until_answered(&site, 4);
    CHECK_STR(site.answered->str, "usss");
    char reply[LIMIT_READ_BYTES] = "";
    CHECK(read(g_array_index(site.sockets, int, 0), reply, sizeof reply - 1) > 0);
    CHECK_CONTAINS(reply, "server-full");
    close_site(&site);
}

static void costly_work_is_followed_by_a_rest_only_while_play_is_busy(void)
{
    for (int busy = FALSE; busy <= TRUE; busy++) {
        Site site;
        open_site(&site, LIMIT_HTTP_CONNECTIONS);
        site.is_busy = busy;
        ask(&site, "/costly");
        ask(&site, "/next");
        run_until_answered(&site, 1);
        timers_fire_due(reactor_timers(site.reactor));
        CHECK_STR(site.answered->str, busy ? "c" : "cn");
        run_until_answered(&site, 2);
        close_site(&site);
    }
}

SUITE(TEST(a_crowd_on_one_route_delays_no_other),
      TEST(waiting_requests_give_way_when_the_server_is_full),
      TEST(costly_work_is_followed_by_a_rest_only_while_play_is_busy))
