/* The endpoint as `noughts host` and an arena use it: with no store. */
#include "games/registry.h"
#include "net/socket.h"
#include "store/store.h"
#include "tests/support/check.h"
#include "web/archive.h"
#include "web/web.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Web *web;
    Address address;
} Endpoint;

static Endpoint start(const char *state_dir)
{
    int fd = socket_listen(&(Address){.host = "127.0.0.1"}, "--http", NULL);
    Address address = socket_local_address(fd);
    return (Endpoint){web_start(&(WebSettings){.listen_fd = fd, .state_dir = state_dir}, NULL),
                      address};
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

static Match random_match(Rng *rng, guint64 id, guint n_players)
{
    Match match = {.id = id,
                   .board = board_start(games_at(rng_below(rng, 2))),
                   .reason = id % 17 ? REASON_RULES : REASON_ABORTED,
                   .rated = id % 11 != 0,
                   .started_at_ms = (gint64)id * 1000,
                   .ended_at_ms = (gint64)id * 1000 + 500};
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        g_snprintf(match.names[seat], NAME_SIZE, "Bot%u", rng_below(rng, n_players));
    match.rated &= !name_equal(match.names[SEAT_FIRST], match.names[SEAT_SECOND]);
    Move legal[GAME_MAX_MOVES];
    for (int n_legal; (n_legal = board_legal_moves(&match.board, legal));)
        board_play(&match.board, legal[rng_below(rng, n_legal)]);
    match.winner = match.reason == REASON_RULES ? outcome_winner(match.board.outcome) : SEAT_NONE;
    return match;
}

static void memory_answers_as_the_store_does(void)
{
    static const char *const paths[] = {
        "/matches?limit=200",
        "/matches?player=bot3&game=eight&before=150&since=1970-01-01T00:00:20Z",
        "/matches?format=csv",
        "/matches/17",
        "/players",
        "/players?after=bot2&limit=3",
        "/players/BOT1",
        "/players/bot1/ratings",
        "/leaderboard",
        "/leaderboard?game=eight&after_rank=2&limit=3",
    };
    g_autoptr(TempDir) dir = temp_dir_new();
    Store *store = store_open(dir, &(const StoreObserver){0}, NULL, NULL);
    REQUIRE(store);
    Endpoint remembering = start(NULL);
    Rng rng = rng_from_seed(1);
    for (int i = 0; i < 300; i++) {
        Match match = random_match(&rng, store_take_match_id(store), 8);
        store_record(store, &match);
        web_match_changed(remembering.web, &match, MATCH_RECORDED);
    }
    CHECK(store_close(store, MINUTE_MS, NULL));
    Endpoint storing = start(dir);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *expected = read_reply(ask(&storing, paths[i]));
        CHECK_CONTAINS(expected, " 200 OK");
        check_reply(&remembering, paths[i], strstr(expected, "\r\n\r\n"));
    }
    check_reply(&remembering, "/status", "\"join\":null,\"connections\":0,\"played\":283,");
    web_stop(storing.web);
    web_stop(remembering.web);
}

static void memory_forgets_old_matches_but_counts_them(void)
{
    Archive *archive = archive_new_in_memory(5);
    Rng rng = rng_from_seed(2);
    for (guint64 id = 1; id <= 170; id++) {
        Match match = random_match(&rng, id, 1000);
        archive->add(archive, &match);
    }
    g_autoptr(GPtrArray) matches = archive->matches(archive, &(MatchFilter){0}, 200, NULL);
    g_autoptr(GPtrArray) players = archive->players(archive, NULL, 200, NULL);
    Totals totals;
    archive->totals(archive, &totals, NULL);
    CHECK_INT(matches->len, 5);
    CHECK_INT(((Match *)matches->pdata[4])->id, 166);
    CHECK_INT(players->len, 10);
    CHECK_INT(totals.played, 160);
    archive->free(archive);
}

static void a_match_is_live_until_it_is_recorded(void)
{
    Endpoint endpoint = start(NULL);
    Rng rng = rng_from_seed(3);
    Match match = random_match(&rng, 1, 2);
    web_match_changed(endpoint.web, &match, MATCH_ENDED);
    check_reply(&endpoint, "/matches/1", "\"state\":\"live\"");
    web_match_changed(endpoint.web, &match, MATCH_RECORDED);
    check_reply(&endpoint, "/matches/1", "\"state\":\"finished\"");
    check_reply(&endpoint, "/matches/2", "among the recent ones");
    web_stop(endpoint.web);
}

static void a_correction_is_a_snapshot(void)
{
    Endpoint endpoint = start(NULL);
    int feed = ask(&endpoint, "/events");
    Match match = {.id = 7, .board = board_start(&tictactoe_rules), .winner = SEAT_NONE};
    web_match_changed(endpoint.web, &match, MATCH_CORRECTED);
    web_stop(endpoint.web);
    g_autofree char *events = read_reply(feed);
    CHECK_CONTAINS(events, "\nevent: snapshot\ndata: {\"id\":7,");
}

static void health_follows_the_metrics(void)
{
    Endpoint endpoint = start(NULL);
    check_reply(&endpoint, "/healthz", " 200 ");
    web_set_metrics(endpoint.web, &(ServerMetrics){.healthy = FALSE});
    check_reply(&endpoint, "/healthz", " 503 ");
    check_reply(&endpoint, "/", "results cannot be saved");
    check_reply(&endpoint, "/metrics", "\nnoughts_healthy 0\n");
    web_stop(endpoint.web);
}

SUITE(TEST(memory_answers_as_the_store_does), TEST(memory_forgets_old_matches_but_counts_them),
      TEST(a_match_is_live_until_it_is_recorded), TEST(a_correction_is_a_snapshot),
      TEST(health_follows_the_metrics))
