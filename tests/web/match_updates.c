/* What the routes and feeds show after each kind of update, over a temporary store. */
#include "games/registry.h"
#include "net/socket.h"
#include "store/store.h"
#include "tests/support/check.h"
#include "web/web.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Store *store;
    Web *web;
    Address address;
} Endpoint;

static Endpoint start(void)
{
    static const StoreObserver observer = {0};
    int fd = socket_listen(&(Address){.host = "127.0.0.1"}, "--http", NULL);
    Endpoint endpoint = {.store = store_open_temporary(10, &observer, NULL, NULL),
                         .address = socket_local_address(fd)};
    WebSettings settings = {.listen_fd = fd, .store = endpoint.store, .is_store_temporary = TRUE};
    endpoint.web = web_start(&settings, NULL);
    return endpoint;
}

static void stop(Endpoint *endpoint)
{
    web_stop(endpoint->web);
    if (endpoint->store)
        store_close(endpoint->store, 0, NULL);
}

/* Closing the store waits for its write. The web's reader stays open. */
static void save_and_close_store(Endpoint *endpoint, const Match *match)
{
    store_record(endpoint->store, match);
    CHECK(store_close(g_steal_pointer(&endpoint->store), MINUTE_MS, NULL));
}

/* Returns the socket once the reply has begun. */
static int ask(const Endpoint *endpoint, const char *path)
{
    int fd = socket_connect(&endpoint->address, NULL);
    g_autofree char *request = g_strdup_printf("GET %s HTTP/1.0\r\n\r\n", path);
    CHECK_INT(write(fd, request, strlen(request)), strlen(request));
    CHECK_INT(recv(fd, &(char){0}, 1, MSG_PEEK), 1);
    return fd;
}

/* The whole reply, head and all. */
static char *read_reply(int fd)
{
    GString *reply = g_string_new(NULL);
    char bytes[4096];
    for (ssize_t length; (length = read(fd, bytes, sizeof bytes)) > 0;)
        g_string_append_len(reply, bytes, length);
    close(fd);
    return g_string_free(reply, FALSE);
}

static void check_reply(const Endpoint *endpoint, const char *path, const char *part)
{
    g_autofree char *reply = read_reply(ask(endpoint, path));
    CHECK_CONTAINS(reply, part);
}

static Match resigned_match(Endpoint *endpoint)
{
    Match match = match_start(store_take_match_id(endpoint->store), board_start(&tictactoe_rules),
                              "ann", "bob", 1000);
    match_end(&match, SEAT_FIRST, REASON_RESIGNED, NULL, 2000);
    return match;
}

/* The server's one match is finished, and is counted and listed once. */
static void check_finished(const Endpoint *endpoint)
{
    static const char *const cases[][2] = {
        {"/matches/1", "\"state\":\"finished\""},
        {"/matches/1/replay", "\"state\":\"finished\""},
        {"/matches?limit=1", "\"state\":\"finished\""},
        {"/matches?limit=1", "\"next\":null"},
        {"/matches?state=finished&player=BOB", "{\"id\":1,"},
        {"/matches?state=finished&player=cy", "\"matches\":[]"},
        {"/matches?state=live", "\"matches\":[]"},
        {"/matches?format=csv", "\r\n1,tictactoe,finished,"},
        {"/status", "\"played\":1,\"first_wins\":1,"},
        {"/status", "\"live_count\":0,\"live\":[]"},
        {"/players/ann", " 200 "},
        {"/metrics", "live_matches{game=\"tictactoe\"} 0\n"},
        {"/metrics", "{game=\"tictactoe\",reason=\"resigned\"} 1\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_reply(endpoint, cases[i][0], cases[i][1]);
}

static void a_match_is_live_until_it_is_recorded(void)
{
    Endpoint endpoint = start();
    Match match = resigned_match(&endpoint);
    web_match_changed(endpoint.web, &match, MATCH_ENDED);
    check_reply(&endpoint, "/matches/1", "\"state\":\"live\"");
    save_and_close_store(&endpoint, &match);
    web_match_changed(endpoint.web, &match, MATCH_RECORDED);
    check_finished(&endpoint);
    check_reply(&endpoint, "/matches/2", "among the recent ones");
    stop(&endpoint);
}

static void an_unrecorded_match_finishes_once(void)
{
    Endpoint endpoint = start();
    int feed = ask(&endpoint, "/events");
    Match match = resigned_match(&endpoint);
    web_match_changed(endpoint.web, &match, MATCH_ENDED);
    web_match_changed(endpoint.web, &match, MATCH_UNRECORDED);
    check_finished(&endpoint);
    save_and_close_store(&endpoint, &match);
    check_finished(&endpoint);
    web_match_changed(endpoint.web, &match, MATCH_RECORDED);
    check_finished(&endpoint);
    stop(&endpoint);

    g_autofree char *text = read_reply(feed);
    g_auto(GStrv) events = g_strsplit(text, "event: ", -1);
    REQUIRE(g_strv_length(events) == 2);
    CHECK_CONTAINS(events[1],
                   "over\ndata: {\"id\":1,\"game\":\"tictactoe\",\"state\":\"finished\"");
}

static void a_correction_is_a_snapshot(void)
{
    Endpoint endpoint = start();
    int feed = ask(&endpoint, "/events");
    Match match = {.id = 7, .board = board_start(&tictactoe_rules), .winner = SEAT_NONE};
    web_match_changed(endpoint.web, &match, MATCH_CORRECTED);
    stop(&endpoint);
    g_autofree char *events = read_reply(feed);
    CHECK_CONTAINS(events, "\nevent: snapshot\ndata: {\"id\":7,");
}

static void health_follows_the_metrics(void)
{
    Endpoint endpoint = start();
    check_reply(&endpoint, "/healthz", " 200 ");
    web_set_metrics(endpoint.web, &(ServerMetrics){.healthy = FALSE});
    check_reply(&endpoint, "/healthz", " 503 ");
    check_reply(&endpoint, "/", "results cannot be saved");
    check_reply(&endpoint, "/metrics", "\nnoughts_healthy 0\n");
    stop(&endpoint);
}

SUITE(TEST(a_match_is_live_until_it_is_recorded), TEST(an_unrecorded_match_finishes_once),
      TEST(a_correction_is_a_snapshot), TEST(health_follows_the_metrics))
