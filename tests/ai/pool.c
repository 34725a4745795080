/* The house's search threads. A budget of an hour stands for "would never end by itself". */
#include "ai/search_pool.h"
#include "base/limits.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <sys/resource.h>

#define CROWD 5000 /* More than the queue holds. */

typedef struct {
    SearchPool *pool;
    Board board;
    int n_answers;
    int answers[CROWD]; /* By match. */
    Move last_move;
} Fixture;

static void note_answer(void *data, guint64 match_id, int ply, Move move)
{
    Fixture *fixture = data;
    fixture->n_answers++;
    fixture->answers[match_id]++;
    fixture->last_move = move;
    CHECK_INT(ply, fixture->board.n_moves);
    CHECK_STR(board_refusal(&fixture->board, move), NULL);
}

static Fixture *fixture_new(SearchDoneFunc done, const char *moves)
{
    Fixture *fixture = g_new0(Fixture, 1);
    fixture->pool = search_pool_new(done, fixture);
    fixture->board = board_after("connect4", moves);
    return fixture;
}

static void fixture_free(Fixture *fixture)
{
    search_pool_free(fixture->pool);
    CHECK(!g_main_context_iteration(NULL, FALSE));
    g_free(fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

static void start(Fixture *fixture, guint64 match_id, gint64 budget_ms)
{
    search_pool_start(fixture->pool, match_id, &fixture->board, budget_ms, match_id);
}

static void await_answers(Fixture *fixture, int count)
{
    while (fixture->n_answers < count)
        g_main_context_iteration(NULL, TRUE);
}

static void a_proved_win_is_answered_without_waiting_out_the_budget(void)
{
    g_autoptr(Fixture) fixture = fixture_new(note_answer, "3344");
    start(fixture, 1, HOUR_MS);
    CHECK_INT(fixture->n_answers, 0);
    await_answers(fixture, 1);
    CHECK(fixture->last_move == 1 || fixture->last_move == 4);
}

static void a_search_with_no_time_still_blocks(void)
{
    g_autoptr(Fixture) fixture = fixture_new(note_answer, "12121");
    start(fixture, 1, 0);
    await_answers(fixture, 1);
    CHECK_INT(fixture->last_move, 0);
}

static void a_short_search_is_not_held_up_by_long_ones(void)
{
    g_autoptr(Fixture) fixture = fixture_new(note_answer, "");
    for (int id = 1; id <= 8; id++)
        start(fixture, id, HOUR_MS);
    start(fixture, 0, 20);
    while (!fixture->answers[0])
        g_main_context_iteration(NULL, TRUE);
    CHECK_INT(fixture->answers[0], 1);
}

static void every_search_of_a_crowd_is_answered_once(void)
{
    g_autoptr(Fixture) fixture = fixture_new(note_answer, "44");
    for (int id = 0; id < CROWD; id++)
        start(fixture, id, 100);
    await_answers(fixture, CROWD);
    for (int id = 0; id < CROWD; id++)
        REQUIRE(fixture->answers[id] == 1);
}

static void cancelled_and_replaced_searches_are_never_answered(void)
{
    g_autoptr(Fixture) fixture = fixture_new(note_answer, "");
    for (int id = 1; id < 100; id++)
        start(fixture, id, id % 3);
    for (int id = 1; id < 200; id++)
        search_pool_cancel(fixture->pool, id);
    start(fixture, 0, 0);
    start(fixture, 0, 20);
    await_answers(fixture, 1);
    CHECK(!g_main_context_iteration(NULL, FALSE));
    CHECK_INT(fixture->answers[0], 1);
}

static void answer_and_search_again(void *data, guint64 match_id, int ply, Move move)
{
    Fixture *fixture = data;
    note_answer(data, match_id, ply, move);
    board_play(&fixture->board, move);
    if (fixture->board.outcome == OUTCOME_OPEN)
        start(fixture, match_id, 2);
}

static void an_answer_may_start_the_next_search(void)
{
    g_autoptr(Fixture) fixture = fixture_new(answer_and_search_again, "");
    start(fixture, 1, 2);
    while (fixture->board.outcome == OUTCOME_OPEN)
        g_main_context_iteration(NULL, TRUE);
    CHECK_INT(fixture->n_answers, fixture->board.n_moves);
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
    g_autoptr(Fixture) fixture = fixture_new(note_answer, "121212");
    start(fixture, 1, HOUR_MS);
    await_answers(fixture, 1);
    CHECK_INT(getpriority(PRIO_PROCESS, 0), ours);
    CHECK(highest_niceness_of_our_threads() >= MIN(ours + 1, PRIO_MAX - 1));
}

SUITE(TEST(a_proved_win_is_answered_without_waiting_out_the_budget),
      TEST(a_search_with_no_time_still_blocks), TEST(a_short_search_is_not_held_up_by_long_ones),
      TEST(every_search_of_a_crowd_is_answered_once),
      TEST(cancelled_and_replaced_searches_are_never_answered),
      TEST(an_answer_may_start_the_next_search), TEST(searches_yield_to_the_game_loop))
