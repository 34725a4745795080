/* Lists against a plain walk over every match, and what verify finds. */
#include "store/schema.h"
#include "tests/store/test_store.h"

#define N_MATCHES 3000
#define N_SEARCHES 600

static const char *const names[] = {"ann", "bob", "cy", "dee", "rare", "nobody"};

static const char *pick_player(Rng *rng)
{
    return names[rng_below(rng, 100) ? rng_below(rng, 4) : 4];
}

/* Never skips the last or the first id of a block. */
static guint64 pick_next_id(Rng *rng, guint64 id)
{
    guint64 next = id + 1 + rng_below(rng, 40);
    guint64 last_of_block = id | (MATCH_BLOCK_IDS - 1);
    return id == last_of_block ? id + 1 : MIN(next, last_of_block);
}

/* With gaps in the ids as after a crash, a clock that is set back, and a few that end very late. */
static GArray *fill(TestStore *test, Rng *rng)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(Match));
    guint64 id = 0;
    gint64 now_ms = 100000;
    for (guint i = 0; i < N_MATCHES; i++) {
        const char *first = pick_player(rng);
        Match match = rated_match(first, pick_player(rng), FIRST_WINS);
        match.board = board_start(games_at(rng_below(rng, 1 + rng_below(rng, games_count()))));
        match.reason = REASON_TIMEOUT;
        match.rated = rng_below(rng, 5) && !name_equal(match.names[0], match.names[1]);
        match.id = id = i == 700 ? id + LIMIT_RESERVED_IDS : pick_next_id(rng, id);
        match.started_at_ms = now_ms += i == 2000 ? -1200 : (gint64)rng_below(rng, 3);
        g_array_append_val(matches, match);
        if (rng_below(rng, 20) == 0 || (i >= 1000 && i < 1500))
            g_array_append_val(late, match);
        else
            test_store_send(test, match);
        if (i % 300 == 0)
            test_store_wait(test);
    }
    test_store_wait(test);
    for (guint i = late->len; i-- > 0;) {
        test_store_send(test, g_array_index(late, Match, i));
        if (i % 100 == 0)
            test_store_wait(test);
    }
    test_store_wait(test);
    test_store_run_sql(test, "UPDATE counters SET next_match_id = 1000000");
    return matches;
}

static MatchFilter pick_filter(Rng *rng, const GArray *matches)
{
    const Match *some[4];
    for (size_t i = 0; i < G_N_ELEMENTS(some); i++)
        some[i] = &g_array_index(matches, Match, rng_below(rng, matches->len));
    guint order = rng_below(rng, 3);
    MatchFilter filter = {.oldest_first = order == 1, .last_ended_first = order == 2};
    filter.player = rng_below(rng, 2) ? names[rng_below(rng, G_N_ELEMENTS(names))] : NULL;
    filter.game = rng_below(rng, 2) ? games_at(rng_below(rng, games_count())) : NULL;
    filter.since_ms = rng_below(rng, 3) ? 0 : some[0]->started_at_ms;
    filter.until_ms = rng_below(rng, 3) ? 0 : some[1]->started_at_ms;
    filter.before_id = rng_below(rng, 3) ? 0 : some[2]->id;
    filter.after_id = rng_below(rng, 3) ? 0 : some[3]->id;
    return filter;
}

static gboolean passes(const Match *match, const MatchFilter *filter)
{
    return (!filter->player || name_equal(filter->player, match->names[SEAT_FIRST]) ||
            name_equal(filter->player, match->names[SEAT_SECOND])) &&
           (!filter->game || filter->game == match->board.rules) &&
           match->started_at_ms >= filter->since_ms &&
           (!filter->until_ms || match->started_at_ms < filter->until_ms) &&
           (!filter->before_id || match->id < filter->before_id) && match->id > filter->after_id;
}

static int compare_ids(const void *a, const void *b)
{
    return (int)((gint64)((const Match *)a)->id - (gint64)((const Match *)b)->id);
}

/* The ids, as guint64. `ended` has the ids in the order that they were stored. */
static GArray *walk(GArray *matches, const GArray *ended, MatchFilter filter)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint64 cursor = 0;
    if (filter.last_ended_first) {
        cursor = filter.before_id;
        filter.before_id = 0;
    }
    for (guint i = 0; i < N_MATCHES; i++) {
        guint index = filter.oldest_first ? i : N_MATCHES - 1 - i;
        if (filter.last_ended_first)
            g_array_binary_search(matches, &(Match){.id = g_array_index(ended, guint64, index)},
                                  compare_ids, &index);
        const Match *match = &g_array_index(matches, Match, index);
        if (!cursor && passes(match, &filter))
            g_array_append_val(ids, match->id);
        if (match->id == cursor)
            cursor = 0;
    }
    return ids;
}

static void every_mix_of_filters_finds_what_a_walk_finds(void)
{
    g_autoptr(TestStore) test = test_store_new();
    Rng rng = rng_from_seed(1);
    g_autoptr(GArray) matches = fill(test, &rng);
    REQUIRE(test->recorded->len == N_MATCHES);
    for (int i = 0; i < N_SEARCHES; i++) {
        MatchFilter filter = pick_filter(&rng, matches);
        guint most = rng_below(&rng, 4) ? 1 + rng_below(&rng, 200) : N_MATCHES;
        g_autoptr(GPtrArray) found = reader_matches(test->reader, &filter, most, NULL);
        g_autoptr(GArray) wanted = walk(matches, test->recorded, filter);
        REQUIRE(found && found->len == MIN(most, wanted->len));
        for (guint j = 0; j < found->len; j++)
            REQUIRE(((Match *)found->pdata[j])->id == g_array_index(wanted, guint64, j));
    }
    g_autofree char *problems = test_store_problems(test);
    CHECK_STR(problems, "");
}

static void players_page_in_the_order_of_their_names_whatever_the_case(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_play(test, "dee", "Bob", TIE);
    test_store_play(test, "Cy", "ann", TIE);
    g_autoptr(GPtrArray) page = reader_players(test->reader, "ANN", 2, NULL);
    REQUIRE(page->len == 2);
    CHECK_STR(((PlayerRecord *)page->pdata[0])->name, "Bob");
    CHECK_STR(((PlayerRecord *)page->pdata[1])->name, "Cy");
}

static void verify_names_each_kind_of_damage(void)
{
    static const struct {
        const char *sql;
        const char *problem;
    } cases[] = {
        {"UPDATE matches SET moves = '1 1'", "match 1: move 2, \"1\", is illegal"},
        {"UPDATE matches SET moves = '1 2'", "match 1: its moves stop before"},
        {"UPDATE matches SET winner = 'second'", "match 1: its moves give another winner"},
        {"UPDATE matches SET reason = 'timeout'", "match 1: the rules ended it"},
        {"UPDATE matches SET reason = 'aborted'", "match 1: it was aborted, yet"},
        {"UPDATE matches SET game = 'go' || char(27)", "match 1: unknown game \"go\\"},
        {"DELETE FROM players WHERE name = 'bob'", "its second player is not among"},
        {"DELETE FROM matches WHERE id > 1", "are 2 first wins"},
        {"UPDATE totals SET ties = 3",
         "the totals of tictactoe are 2 first wins, 0 second wins, 3"},
        {"UPDATE standings SET wins = 9", "ann has 9 wins"},
        {"DELETE FROM standings", "bob has 0 wins, 0 losses"},
        {"UPDATE standings SET rating = 2500", "ann has a rating in tictactoe that"},
        {"UPDATE standings SET rated = 0", "bob has a rating in tictactoe that"},
        {"UPDATE players SET rated_after = 99999; UPDATE standings SET rated = 0",
         "ann has a rating"},
        {"UPDATE counters SET next_match_id = 1", "match 1: its id was never handed out"},
        {"UPDATE standings SET rating = rating + 0.001", "ann has a rating"},
        {"UPDATE standings SET deviation = 100", "ann has a rating"},
        {"UPDATE matches SET first_rating = 1663 WHERE id = 1", "match 1: its ratings do not"},
        {"UPDATE matches SET end_order = 3 - end_order", "match 4096: its ratings do not"},
        {"UPDATE matches SET end_order = 1", "its end_order is not higher"},
        {"DELETE FROM match_blocks", "match_blocks is wrong about the 4096 ids from 0"},
        {"UPDATE matches SET started_at = 5 WHERE id > 1", "4096 ids from 4096"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TestStore) test = test_store_new();
        Match match = rated_match("ann", "bob", FIRST_WINS);
        test_store_send(test, match);
        match.id = MATCH_BLOCK_IDS;
        test_store_send(test, match);
        test_store_wait(test);
        g_autofree char *before = test_store_problems(test);
        CHECK_STR(before, "");
        test_store_run_sql(test, cases[i].sql);
        g_autofree char *after = test_store_problems(test);
        CHECK_CONTAINS(after, cases[i].problem);
    }
}

SUITE(TEST(every_mix_of_filters_finds_what_a_walk_finds),
      TEST(players_page_in_the_order_of_their_names_whatever_the_case),
      TEST(verify_names_each_kind_of_damage))
