/* The store in memory. */
#include "tests/store/test_store.h"

static void it_keeps_the_matches_that_ended_last_and_counts_them_all(void)
{
    g_autoptr(TestStore) test = test_store_new_temporary(3);
    Match slow = rated_match("ann", "cy", TIE);
    slow.id = store_take_match_id(test->store);
    for (int i = 0; i < 10; i++)
        test_store_play(test, "ann", "bob", FIRST_WINS);
    test_store_send(test, slow);
    test_store_wait(test);

    g_autoptr(GPtrArray) kept =
        reader_matches(test->reader, &(MatchFilter){.player = "ann"}, 9, NULL);
    REQUIRE(kept->len == 3);
    CHECK_INT(((Match *)kept->pdata[1])->id, 10);
    CHECK_INT(((Match *)kept->pdata[2])->id, slow.id);
    Totals totals;
    REQUIRE(reader_totals(test->reader, NULL, &totals, NULL));
    CHECK_INT(totals.played, 11);
    g_autofree PlayerRecord *ann = reader_player(test->reader, "ann", NULL);
    CHECK_INT(ann->tally.played, 11);
}

static void it_forgets_players_who_are_in_no_kept_match(void)
{
    g_autoptr(TestStore) test = test_store_new_temporary(3);
    for (int i = 0; i < 60; i++) {
        g_autofree char *guest = g_strdup_printf("guest%d", i % 20);
        test_store_play(test, guest, "host", TIE);
        g_autofree PlayerRecord *player = reader_player(test->reader, guest, NULL);
        REQUIRE(player);
        CHECK_INT(player->tally.played, 1);
        g_autoptr(GPtrArray) players = reader_players(test->reader, NULL, 99, NULL);
        CHECK(players->len <= 4 * 3);
    }
    g_autofree PlayerRecord *host = reader_player(test->reader, "host", NULL);
    CHECK_INT(host->tally.played, 60);
}

static void a_reader_sees_whole_commits_and_outlives_the_store(void)
{
    g_autoptr(TestStore) test = test_store_new_temporary(5000);
    for (int i = 0; i < 2000; i++) {
        test_store_send(test, rated_match("ann", "bob", TIE));
        g_autoptr(GPtrArray) both = reader_players(test->reader, NULL, 2, NULL);
        REQUIRE(both && both->len != 1);
        if (both->len)
            CHECK_INT(((PlayerRecord *)both->pdata[0])->tally.ties,
                      ((PlayerRecord *)both->pdata[1])->tally.ties);
    }
    CHECK(store_close(g_steal_pointer(&test->store), MINUTE_MS, NULL));
    Totals totals;
    REQUIRE(reader_totals(test->reader, NULL, &totals, NULL));
    CHECK_INT(totals.ties, 2000);
}

SUITE(TEST(it_keeps_the_matches_that_ended_last_and_counts_them_all),
      TEST(it_forgets_players_who_are_in_no_kept_match),
      TEST(a_reader_sees_whole_commits_and_outlives_the_store))
