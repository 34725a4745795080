#include "store/glicko.h"
#include "tests/store/test_store.h"

#include <math.h>

static Standing standing_of(TestStore *test, const char *name, guint game_index)
{
    g_autofree PlayerRecord *player = reader_player(test->reader, name, NULL);
    return CHECK(player && game_index < player->n_games) ? player->by_game[game_index]
                                                         : (Standing){0};
}

static void glicko_gives_the_worked_example(void)
{
    const GlickoResult results[] = {
        {.opponent = {.rating = 1400, .deviation = 30}, .score = 1},
        {.opponent = {.rating = 1550, .deviation = 100}, .score = 0},
        {.opponent = {.rating = 1700, .deviation = 300}, .score = 0},
    };
    Glicko before = {.rating = 1500, .deviation = 200, .volatility = 0.06};
    Glicko after = glicko_update(before, results, G_N_ELEMENTS(results));
    CHECK_NEAR(after.rating, 1464.05, 0.005);
    CHECK_NEAR(after.deviation, 151.52, 0.005);
    CHECK_NEAR(after.volatility, 0.059996, 0.0000005);
}

static void long_streaks_and_upsets_stay_finite(void)
{
    Glicko one = GLICKO_UNRATED;
    Glicko other = GLICKO_UNRATED;
    for (int i = 0; i < 200000; i++) {
        double score = i / (i < 100000 ? 50000 : 30) % 2;
        Glicko next = glicko_update(one, &(GlickoResult){other, score}, 1);
        other = glicko_update(other, &(GlickoResult){one, 1 - score}, 1);
        one = next;
        REQUIRE(fabs(one.rating - 1500) < 5000 && one.deviation > 0 && one.deviation <= 350);
    }
    CHECK_NEAR(one.rating + other.rating, 3000, 1);
}

static void both_players_move_from_their_ratings_before(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_play(test, "ann", "house:easy", FIRST_WINS);
    CHECK_NEAR(standing_of(test, "ann", 0).rating, 1662.31, 0.01);
    CHECK_NEAR(standing_of(test, "house:easy", 0).rating, 1337.69, 0.01);
    CHECK_NEAR(standing_of(test, "ann", 0).deviation, 290.32, 0.01);
}

static void grouping_and_restarts_do_not_change_a_rating(void)
{
    static const char *const games[] = {FIRST_WINS, TIE, SECOND_WINS, FIRST_WINS, FIRST_WINS};
    g_autoptr(TestStore) grouped = test_store_new();
    g_autoptr(TestStore) restarted = test_store_new();
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++)
        test_store_send(grouped, rated_match("ann", "bob", games[i]));
    test_store_wait(grouped);
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        test_store_play(restarted, "ann", "bob", games[i]);
        test_store_reopen(restarted);
    }
    CHECK_INT(standing_of(grouped, "ann", 0).rated, 5);
    CHECK_NEAR(standing_of(restarted, "ann", 0).rating, standing_of(grouped, "ann", 0).rating,
               1e-9);
}

static void each_game_has_its_own_rating(void)
{
    g_autoptr(TestStore) test = test_store_new();
    Match eight = rated_match("ann", "bob", SECOND_WINS);
    eight.board = board_start(games_find("eight"));
    eight.reason = REASON_TIMEOUT;
    test_store_send(test, eight);
    test_store_play(test, "ann", "bob", FIRST_WINS);
    CHECK_NEAR(standing_of(test, "ann", 0).rating, 1662.31, 0.01);
    CHECK_NEAR(standing_of(test, "ann", 1).rating, 1337.69, 0.01);
}

static void self_play_and_unrated_matches_count_but_move_no_rating(void)
{
    g_autoptr(TestStore) test = test_store_new();
    Match unrated = rated_match("ann", "bob", FIRST_WINS);
    unrated.rated = FALSE;
    test_store_send(test, unrated);
    test_store_play(test, "ann", "ANN", FIRST_WINS);
    Standing ann = standing_of(test, "ann", 0);
    CHECK_INT(ann.tally.wins, 2);
    CHECK_INT(ann.tally.losses, 1);
    CHECK_INT(ann.rated, 0);
    CHECK_NEAR(ann.rating, 1500, 0);
}

static void registering_starts_a_fresh_rating_and_keeps_the_totals(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_play(test, "ann", "bob", FIRST_WINS);
    CHECK(!test_store_register(test, "ANN", "token"));
    CHECK_NEAR(standing_of(test, "ann", 0).rating, 1500, 0);
    CHECK_INT(standing_of(test, "ann", 0).tally.wins, 1);
    CHECK_INT(standing_of(test, "bob", 0).rated, 1);

    guint64 id = test_store_play(test, "ann", "cy", SECOND_WINS);
    CHECK(!test_store_register(test, "ann", NULL));
    CHECK_NEAR(standing_of(test, "ann", 0).rating, 1337.69, 0.01);
    g_autoptr(GArray) points = reader_rating_history(test->reader, "ann", games_at(0), 10, NULL);
    REQUIRE(points->len == 1);
    CHECK_INT(g_array_index(points, RatingPoint, 0).match_id, id);
    CHECK_INT(g_array_index(points, RatingPoint, 0).rating, 1338);
    CHECK(!test_store_register(test, "bob", "token"));
    g_autofree char *problems = test_store_problems(test);
    CHECK_STR(problems, "");
}

static void ratings_and_their_history_follow_the_order_of_ending(void)
{
    g_autoptr(TestStore) test = test_store_new();
    Match slow = rated_match("ann", "bob", SECOND_WINS);
    slow.id = store_take_match_id(test->store);
    guint64 quick_id = test_store_play(test, "ann", "cy", FIRST_WINS);
    test_store_send(test, slow);
    test_store_wait(test);
    g_autoptr(GArray) points = reader_rating_history(test->reader, "ann", games_at(0), 10, NULL);
    REQUIRE(points->len == 2);
    CHECK_INT(g_array_index(points, RatingPoint, 0).match_id, quick_id);
    CHECK_INT(g_array_index(points, RatingPoint, 0).rating, 1662);
    CHECK_INT(g_array_index(points, RatingPoint, 1).rating, 1497);
    CHECK_NEAR(standing_of(test, "ann", 0).rating, 1497, 0.5);
}

static void ratings_can_be_recomputed_across_registrations_and_a_match_that_spans_one(void)
{
    g_autoptr(TestStore) test = test_store_new();
    for (int i = 0; i < 3; i++) {
        Match slow = rated_match("ann", "bob", FIRST_WINS);
        slow.id = store_take_match_id(test->store);
        test_store_play(test, "bob", "ann", i ? TIE : FIRST_WINS);
        CHECK(!test_store_register(test, "ann", "token"));
        test_store_send(test, slow);
        CHECK(!test_store_register(test, "ann", NULL));
        g_autoptr(GArray) points = reader_rating_history(test->reader, "ann", games_at(0), 9, NULL);
        REQUIRE(points->len == 1);
        CHECK_INT(g_array_index(points, RatingPoint, 0).match_id, slow.id);
    }
    g_autofree char *problems = test_store_problems(test);
    CHECK_STR(problems, "");
}

static void a_history_is_thinned_and_keeps_both_ends(void)
{
    g_autoptr(TestStore) test = test_store_new();
    for (int i = 0; i < 21; i++)
        test_store_send(test, rated_match("bob", "ann", SECOND_WINS));
    test_store_play(test, "ann", "ann", TIE);
    g_autoptr(GArray) points = reader_rating_history(test->reader, "ann", games_at(0), 5, NULL);
    REQUIRE(points->len == 5);
    for (guint i = 0; i < points->len; i++)
        CHECK_INT(g_array_index(points, RatingPoint, i).match_id, 1 + 5 * i);
    CHECK_NEAR(g_array_index(points, RatingPoint, 4).rating, standing_of(test, "ann", 0).rating,
               0.5);
}

/* Many of them share a rating, which is where pages could overlap. */
static void the_pages_of_a_leaderboard_list_each_rated_player_once(void)
{
    g_autoptr(TestStore) test = test_store_new();
    for (int i = 0; i < 50; i++) {
        g_autofree char *first = g_strdup_printf("a%d", i);
        g_autofree char *second = g_strdup_printf("b%d", i % 30);
        test_store_send(test, rated_match(first, second, i % 3 ? FIRST_WINS : TIE));
    }
    test_store_play(test, "solo", "solo", TIE);
    g_autoptr(GPtrArray) all = reader_leaderboard(test->reader, games_at(0), 0, 200, NULL);
    REQUIRE(all && all->len == 80);
    for (guint rank = 0; rank < 90; rank += 7) {
        g_autoptr(GPtrArray) page = reader_leaderboard(test->reader, games_at(0), rank, 7, NULL);
        CHECK_INT(page->len, CLAMP(80 - (int)rank, 0, 7));
        for (guint i = 0; i < page->len; i++) {
            const Leader *leader = page->pdata[i];
            const Leader *above = all->pdata[MAX(rank + i, 1) - 1];
            CHECK_STR(leader->name, ((Leader *)all->pdata[rank + i])->name);
            CHECK_INT(leader->rank, rank + i + 1);
            CHECK(leader->standing.rating <= above->standing.rating);
        }
    }
}

static guint64 count_rated(TestStore *test, const char *name)
{
    g_autofree PlayerRecord *player = reader_player(test->reader, name, NULL);
    return player->by_game[0].rated;
}

static void farming_stops_counting(void)
{
    g_autoptr(TestStore) test = test_store_new();
    for (int i = 0; i < 200; i++) {
        g_autofree char *fresh = g_strdup_printf("fresh%d", i);
        Match walkover = rated_match(fresh, HOUSE_NAME, "5 1");
        walkover.reason = i % 2 ? REASON_ABANDONED : REASON_ILLEGAL_MOVE;
        walkover.winner = SEAT_SECOND;
        test_store_send(test, walkover);
        walkover.reason = REASON_RESIGNED;
        g_strlcpy(walkover.names[SEAT_SECOND], "ann", NAME_SIZE);
        test_store_send(test, walkover);
        test_store_send(test, rated_match("bob", "feeder", FIRST_WINS));
    }
    test_store_wait(test);
    CHECK_INT(count_rated(test, HOUSE_NAME), 0);
    CHECK_INT(count_rated(test, "ann"), 10);
    CHECK_INT(count_rated(test, "bob"), 30);
    test_store_play(test, "feeder", "bob", FIRST_WINS);
    CHECK_INT(count_rated(test, "bob"), 31);
    g_autofree char *problems = test_store_problems(test);
    CHECK_STR(problems, "");
}

SUITE(TEST(farming_stops_counting), TEST(glicko_gives_the_worked_example),
      TEST(long_streaks_and_upsets_stay_finite), TEST(both_players_move_from_their_ratings_before),
      TEST(grouping_and_restarts_do_not_change_a_rating), TEST(each_game_has_its_own_rating),
      TEST(self_play_and_unrated_matches_count_but_move_no_rating),
      TEST(registering_starts_a_fresh_rating_and_keeps_the_totals),
      TEST(ratings_and_their_history_follow_the_order_of_ending),
      TEST(ratings_can_be_recomputed_across_registrations_and_a_match_that_spans_one),
      TEST(a_history_is_thinned_and_keeps_both_ends),
      TEST(the_pages_of_a_leaderboard_list_each_rated_player_once))
