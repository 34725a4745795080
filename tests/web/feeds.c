/* What a feed holds for a reader who is behind. The test takes the place of the HTTP server. */
#include "web/live/feeds.h"

#include "games/registry.h"
#include "tests/support/check.h"

#include <string.h>

struct HttpConnection {
    HttpStream *feed;
    guint n_wakes;
    gboolean is_dropped;
};

void http_feed_wake(HttpConnection *client)
{
    client->n_wakes++;
}

void http_feed_drop(HttpConnection *client)
{
    client->is_dropped = TRUE;
}

typedef struct {
    Timers *timers;
    GSource *wakeup;
    Feeds *feeds;
} Audience;

static Audience audience_new(void)
{
    Audience audience = {.timers = timers_new(), .wakeup = g_idle_source_new()};
    audience.feeds = feeds_new(audience.timers, audience.wakeup);
    return audience;
}

static void audience_free(Audience *audience, HttpConnection *clients, size_t n_clients)
{
    for (size_t i = 0; i < n_clients; i++)
        clients[i].feed->free(clients[i].feed);
    feeds_free(audience->feeds);
    g_source_unref(audience->wakeup);
    timers_free(audience->timers);
}

static void follow(Audience *audience, HttpConnection *client, const char *player)
{
    *client = (HttpConnection){.feed = feeds_subscribe(audience->feeds, 0, player, NULL)};
    client->feed->attach(client->feed, client);
}

static Match match_of(guint64 id, const char *player)
{
    return match_start(id, board_start(&tictactoe_rules), player, "zed", 1000);
}

static void publish_result(Audience *audience, guint64 id, const char *player)
{
    Match match = match_of(id, player);
    match_end(&match, SEAT_FIRST, REASON_RESIGNED, NULL, 2000);
    feeds_publish(audience->feeds, &match, MATCH_RECORDED);
}

/* The events of the next piece, each as its name and id. A heartbeat is a colon. */
static char *take(HttpConnection *client, gsize enough)
{
    g_autoptr(GString) piece = g_string_new(NULL);
    client->feed->take(client->feed, piece, enough);
    g_autoptr(GRegex) event =
        g_regex_new("event: (\\w+)\ndata: {\"id\":(\\d+).*\n\n|(:) heartbeat\n\n", 0, 0, NULL);
    return g_regex_replace(event, piece->str, -1, 0, "\\1\\2\\3 ", 0, NULL);
}

static void check_piece(HttpConnection *client, gsize enough, const char *expected)
{
    g_autofree char *events = take(client, enough);
    CHECK_STR(events, expected);
}

static void snapshots_are_sent_as_the_reader_takes_them(void)
{
    Audience audience = audience_new();
    HttpConnection clients[2];
    follow(&audience, &clients[0], "");
    Match matches[] = {match_of(1, "ann"), match_of(2, "bob")};
    feeds_publish(audience.feeds, &matches[0], MATCH_STARTED);
    follow(&audience, &clients[1], "");
    feed_add_snapshot(clients[1].feed, &matches[0], TRUE);
    feed_add_snapshot(clients[1].feed, &matches[1], TRUE);
    check_piece(&clients[1], 1, "snapshot1 ");
    feeds_publish(audience.feeds, &matches[1], MATCH_MOVED);
    check_piece(&clients[1], G_MAXSIZE, "snapshot2 : moved2 ");
    check_piece(&clients[0], G_MAXSIZE, ": start1 moved2 ");
    check_piece(&clients[0], G_MAXSIZE, "");
    audience_free(&audience, clients, 2);
}

static void a_reader_who_is_behind_skips_moves_but_no_result(void)
{
    Audience audience = audience_new();
    HttpConnection client;
    follow(&audience, &client, "");
    check_piece(&client, G_MAXSIZE, ": ");
    Match quiet = match_of(1, "ann");
    Match ended = match_of(2, "bob");
    Match fast = match_of(3, "cy");
    feeds_publish(audience.feeds, &quiet, MATCH_MOVED);
    feeds_publish(audience.feeds, &ended, MATCH_STARTED);
    publish_result(&audience, 2, "bob");
    for (int i = 0; i < LIMIT_HELD_EVENTS - 2; i++)
        feeds_publish(audience.feeds, &fast, MATCH_MOVED);
    publish_result(&audience, 3, "cy");
    check_piece(&client, G_MAXSIZE, "snapshot1 over2 snapshot3 over3 ");
    CHECK_INT(client.n_wakes, 2);
    CHECK(!client.is_dropped);
    audience_free(&audience, &client, 1);
}

static void in_a_crowd_the_stalled_are_dropped_early_and_the_keen_miss_nothing(void)
{
    Audience audience = audience_new();
    HttpConnection clients[LIMIT_ALL_FEEDS_BACKLOG / LIMIT_FEED_BACKLOG];
    for (size_t i = 0; i < G_N_ELEMENTS(clients); i++)
        follow(&audience, &clients[i], "");
    check_piece(&clients[0], G_MAXSIZE, ": ");
    for (guint id = 1; id <= LIMIT_FEED_BACKLOG + 1; id++) {
        CHECK(!clients[1].is_dropped);
        publish_result(&audience, id, "ann");
        g_autofree char *expected = g_strdup_printf("over%u ", id);
        check_piece(&clients[0], G_MAXSIZE, expected);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(clients); i++)
        CHECK_INT(clients[i].is_dropped, i > 0);
    audience_free(&audience, clients, G_N_ELEMENTS(clients));
}

static void feeds_that_share_no_events_are_bounded_together(void)
{
    static const char *const players[] = {"ann", "bob", "cy"};
    Audience audience = audience_new();
    HttpConnection clients[3];
    guint64 id = 1;
    for (size_t i = 0; i < 3; i++) {
        follow(&audience, &clients[i], players[i]);
        for (int n = 0; n <= LIMIT_HELD_EVENTS / 3; n++)
            publish_result(&audience, id++, players[i]);
    }
    CHECK(clients[0].is_dropped && clients[1].is_dropped);
    CHECK(!clients[2].is_dropped);
    audience_free(&audience, clients, 3);
}

SUITE(TEST(snapshots_are_sent_as_the_reader_takes_them),
      TEST(a_reader_who_is_behind_skips_moves_but_no_result),
      TEST(in_a_crowd_the_stalled_are_dropped_early_and_the_keen_miss_nothing),
      TEST(feeds_that_share_no_events_are_bounded_together))
