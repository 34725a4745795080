#include "tests/store/test_store.h"

#include "store/registrations.h"
#include "store/state_files.h"
#include "store/verify.h"

#define PATIENCE_MS (60 * SECOND_MS)

static void on_recorded(void *test, const guint64 *match_ids, guint n_ids, gint64 commit_us)
{
    g_array_append_vals(((TestStore *)test)->recorded, match_ids, n_ids);
}

static void on_failed(void *test, const char *why)
{
    ((TestStore *)test)->n_failures++;
}

static void open_both(TestStore *test)
{
    static const StoreObserver observer = {.recorded = on_recorded, .failed = on_failed};
    GError *error = NULL;
    test->store = !test->dir ? store_open_temporary(test->kept_matches, &observer, test, &error)
                             : store_open(test->dir, &observer, test, &error);
    g_assert_no_error(error);
    test->reader = store_open_reader(test->store, &error);
    g_assert_no_error(error);
}

static void close_both(TestStore *test)
{
    GError *error = NULL;
    reader_free(test->reader);
    if (test->store)
        store_close(test->store, PATIENCE_MS, &error);
    CHECK_NO_ERROR(error);
}

static TestStore *create(TempDir *dir, guint kept_matches)
{
    TestStore *test = g_new0(TestStore, 1);
    test->dir = dir;
    test->kept_matches = kept_matches;
    test->recorded = g_array_new(FALSE, FALSE, sizeof(guint64));
    open_both(test);
    return test;
}

TestStore *test_store_new(void)
{
    return create(temp_dir_new(), 0);
}

TestStore *test_store_new_temporary(guint kept_matches)
{
    return create(NULL, kept_matches);
}

void test_store_free(TestStore *test)
{
    close_both(test);
    g_clear_pointer(&test->dir, temp_dir_free);
    g_array_unref(test->recorded);
    g_free(test);
}

void test_store_reopen(TestStore *test)
{
    close_both(test);
    test->n_sent = test->recorded->len;
    open_both(test);
}

Match rated_match(const char *first, const char *second, const char *moves)
{
    Match match = {
        .board = board_start(games_find("tictactoe")), .reason = REASON_RULES, .rated = TRUE};
    g_strlcpy(match.names[SEAT_FIRST], first, NAME_SIZE);
    g_strlcpy(match.names[SEAT_SECOND], second, NAME_SIZE);
    g_auto(GStrv) names = g_strsplit(moves, " ", -1);
    for (char **name = names; *name; name++)
        CHECK(!board_try(&match.board, *name));
    match.winner = outcome_winner(match.board.outcome);
    return match;
}

guint64 test_store_send(TestStore *test, Match match)
{
    if (!match.id)
        match.id = store_take_match_id(test->store);
    store_record(test->store, &match);
    test->n_sent++;
    return match.id;
}

void test_store_wait(TestStore *test)
{
    guint n_failures = test->n_failures;
    while (test->recorded->len < test->n_sent && CHECK_INT(test->n_failures, n_failures))
        g_main_context_iteration(NULL, TRUE);
}

guint64 test_store_play(TestStore *test, const char *first, const char *second, const char *moves)
{
    guint64 id = test_store_send(test, rated_match(first, second, moves));
    test_store_wait(test);
    return id;
}

typedef struct {
    gboolean is_done;
    GError *error;
} Answer;

static void on_done(void *answer, const GError *error)
{
    *(Answer *)answer = (Answer){.is_done = TRUE, .error = error ? g_error_copy(error) : NULL};
}

GError *test_store_register(TestStore *test, const char *name, const char *token)
{
    Registration one = {0};
    if (token)
        one.token_hash = secret_hash(token);
    g_strlcpy(one.name, name, sizeof one.name);
    g_autoptr(GArray) registrations = g_array_append_vals(registrations_new(), &one, 1);
    Answer answer = {0};
    store_change_registrations(test->store, token ? REGISTRATION_ADD : REGISTRATION_REMOVE,
                               registrations, on_done, &answer);
    while (!answer.is_done)
        g_main_context_iteration(NULL, TRUE);
    return answer.error;
}

void test_store_run_sql(TestStore *test, const char *sql)
{
    g_autofree char *path = g_build_filename(test->dir, STATE_DATABASE_NAME, NULL);
    GError *error = NULL;
    g_autoptr(Db) db = db_open(path, DB_WRITE, &error);
    g_assert_no_error(error);
    db_script(db, sql);
    db_end(db, &error);
    CHECK_NO_ERROR(error);
}

static void ignore_progress(void *data, const char *stage, guint64 done, guint64 total)
{
    CHECK(done <= total);
}

char *test_store_problems(TestStore *test)
{
    g_autoptr(VerifyReport) report = verify_store(test->reader, ignore_progress, NULL);
    g_ptr_array_add(report->problems, NULL);
    return g_strjoinv("\n", (char **)report->problems->pdata);
}
