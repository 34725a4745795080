/* The search threads. A budget of an hour stands for "would never end by itself". */
#include "ai/search_pool.h"
#include "base/limits.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <sys/resource.h>

#define CROWD 5000 /* More than the queue holds. */

typedef struct {
    SearchPool *pool;
    SearchDoneFunc done;
    Board board;
    int n_answers;
    int n_hurried;
    int answers[CROWD]; /* By match. */
    Move last_move;
} PoolTest;

static void note_answer(void *data, const SearchResult *result)
{
    PoolTest *test = data;
    test->n_answers++;
    test->n_hurried += result->is_hurried;
    test->answers[result->id]++;
    test->last_move = result->move;
    CHECK_INT(result->ply, test->board.n_moves);
    CHECK_STR(board_refusal(&test->board, result->move), NULL);
}

static PoolTest *test_new(SearchDoneFunc done, const char *game, const char *moves)
{
    PoolTest *test = g_new0(PoolTest, 1);
    test->pool = search_pool_new_for_house();
    test->done = done;
    test->board = board_after(game, moves);
    return test;
}

static void test_free(PoolTest *test)
{
    search_pool_free(test->pool);
    CHECK(!g_main_context_iteration(NULL, FALSE));
    g_free(test);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PoolTest, test_free)

static void start(PoolTest *test, guint64 match_id, gint64 budget_ms)
{
    search_pool_submit(test->pool, &(SearchRequest){.id = match_id,
                                                    .board = test->board,
                                                    .budget_ms = budget_ms,
                                                    .done = test->done,
                                                    .data = test});
}

static void await_answers(PoolTest *test, int count)
{
    while (test->n_answers < count)
        g_main_context_iteration(NULL, TRUE);
}

static void a_proved_win_is_answered_without_waiting_out_the_budget(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "connect4", "3344");
    start(test, 1, HOUR_MS);
    CHECK_INT(test->n_answers, 0);
    await_answers(test, 1);
    CHECK(test->last_move == 1 || test->last_move == 4);
}

static void a_search_with_no_time_still_blocks(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "connect4", "12121");
    start(test, 1, 0);
    await_answers(test, 1);
    CHECK_INT(test->last_move, 0);
}

static void a_search_that_waited_is_not_hurried_but_one_that_was_stopped_is(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "ultimate", "e5 d4");
    start(test, 0, 0);
    await_answers(test, 1);
    CHECK_INT(test->n_hurried, 1);
    start(test, 1, HOUR_MS);
    start(test, 2, HOUR_MS);
    await_answers(test, 3);
    CHECK_INT(test->n_hurried, 1);
}

static void every_search_of_a_crowd_is_answered_once(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "connect4", "12121");
    for (int id = 0; id < CROWD; id++)
        start(test, id, 0);
    await_answers(test, CROWD);
    for (int id = 0; id < CROWD; id++)
        REQUIRE(test->answers[id] == 1);
}

static void cancelled_and_replaced_searches_are_never_answered(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "ultimate", "");
    for (int id = 1; id < 100; id++)
        start(test, id, id % 3);
    for (int id = 1; id < 200; id++)
        search_pool_cancel(test->pool, id);
    start(test, 0, 0);
    start(test, 0, 20);
    await_answers(test, 1);
    CHECK(!g_main_context_iteration(NULL, FALSE));
    CHECK_INT(test->answers[0], 1);
}

static void answer_and_search_again(void *data, const SearchResult *result)
{
    PoolTest *test = data;
    note_answer(data, result);
    board_play(&test->board, result->move);
    if (test->board.outcome == OUTCOME_OPEN)
        start(test, result->id, 2);
}

static void an_answer_may_start_the_next_search(void)
{
    g_autoptr(PoolTest) test = test_new(answer_and_search_again, "connect4", "");
    start(test, 1, 2);
    while (test->board.outcome == OUTCOME_OPEN)
        g_main_context_iteration(NULL, TRUE);
    CHECK_INT(test->n_answers, test->board.n_moves);
}

static int highest_niceness_of_our_threads(void)
{
    int highest = PRIO_MIN;
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *id; (id = g_dir_read_name(threads));)
        highest = MAX(highest, getpriority(PRIO_PROCESS, g_ascii_strtoull(id, NULL, 10)));
    return highest;
}

static void searches_yield_to_the_game_loop(void)
{
    int ours = getpriority(PRIO_PROCESS, 0);
    g_autoptr(PoolTest) test = test_new(note_answer, "connect4", "121212");
    start(test, 1, HOUR_MS);
    await_answers(test, 1);
    CHECK_INT(getpriority(PRIO_PROCESS, 0), ours);
    CHECK(highest_niceness_of_our_threads() >= MIN(ours + 1, PRIO_MAX - 1));
}

static void a_borrowed_searcher_plays_as_it_does_alone_even_after_a_cancel(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "connect4", "44");
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.simulations = 1000});
    SearchRequest request = {.board = test->board,
                             .budget_ms = HOUR_MS,
                             .searcher = searcher,
                             .done = note_answer,
                             .data = test};
    for (; request.seed < 20; request.seed++) {
        search_pool_submit(test->pool, &request);
        g_usleep(request.seed * 20); /* The cancel finds it waiting, running or finished. */
        search_pool_cancel(test->pool, request.id);
        searcher_forget(searcher);
        Move alone = searcher_choose(searcher, &test->board, request.seed, NULL, NULL);
        searcher_forget(searcher);
        search_pool_submit(test->pool, &request);
        await_answers(test, test->n_answers + 1);
        CHECK_INT(test->last_move, alone);
    }
    CHECK_INT(test->n_answers, 20);
}

static void an_endless_search_of_one_bot_does_not_hold_up_another(void)
{
    g_autoptr(PoolTest) test = test_new(note_answer, "ultimate", "");
    g_autoptr(Searcher) endless = searcher_new((Strategy){.level = LEVEL_BEST});
    g_autoptr(Searcher) brief = searcher_new((Strategy){.simulations = 1000});
    g_autoptr(SearchPool) pool = search_pool_new_for_bots();
    SearchRequest request = {.board = test->board,
                             .budget_ms = HOUR_MS,
                             .searcher = endless,
                             .done = note_answer,
                             .data = test};
    search_pool_submit(pool, &request);
    request.id = 1;
    request.searcher = brief;
    search_pool_submit(pool, &request);
    await_answers(test, 1);
    CHECK_INT(test->answers[1], 1);
}

SUITE(TEST(a_borrowed_searcher_plays_as_it_does_alone_even_after_a_cancel),
      TEST(an_endless_search_of_one_bot_does_not_hold_up_another),
      TEST(a_proved_win_is_answered_without_waiting_out_the_budget),
      TEST(a_search_with_no_time_still_blocks),
      TEST(a_search_that_waited_is_not_hurried_but_one_that_was_stopped_is),
      TEST(every_search_of_a_crowd_is_answered_once),
      TEST(cancelled_and_replaced_searches_are_never_answered),
      TEST(an_answer_may_start_the_next_search), TEST(searches_yield_to_the_game_loop))
