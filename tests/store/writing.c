#include "store/state_files.h"
#include "tests/store/test_store.h"

#include <string.h>

/* Late in a transaction, so that there is something to undo. */
#define BREAK_COMMITS                                                                              \
    "CREATE TRIGGER broken BEFORE UPDATE ON standings BEGIN SELECT RAISE(ABORT, 'no room'); END"
#define REPAIR_COMMITS "DROP TRIGGER broken"

static void wait_for_failures(TestStore *test, guint n_failures)
{
    while (test->n_failures < n_failures)
        g_main_context_iteration(NULL, TRUE);
}

static void every_field_of_a_match_comes_back(void)
{
    g_autoptr(TestStore) test = test_store_new();
    Match sent = rated_match("Ann", "house:easy", "5 1");
    sent.reason = REASON_TIMEOUT;
    sent.winner = SEAT_SECOND;
    sent.provisional = TRUE;
    sent.late_moves[SEAT_FIRST] = 21;
    sent.late_moves[SEAT_SECOND] = 3;
    sent.started_at_ms = 1798171200123;
    sent.ended_at_ms = 1798171200456;
    sent.detail = (char *)"got \"'); DROP TABLE matches; --\"";
    guint64 id = test_store_send(test, sent);
    test_store_reopen(test);

    g_autoptr(Match) match = reader_match(test->reader, id, NULL);
    REQUIRE(match && match->board.n_moves == 2);
    CHECK_STR(board_move_name(&match->board, 1), "1");
    CHECK_STR(match->names[SEAT_FIRST], "Ann");
    CHECK_STR(match->names[SEAT_SECOND], "house:easy");
    CHECK_INT(match->reason, sent.reason);
    CHECK_INT(match->winner, sent.winner);
    CHECK(match->provisional && match->rated);
    CHECK_INT(match->started_at_ms, sent.started_at_ms);
    CHECK_INT(match->ended_at_ms, sent.ended_at_ms);
    CHECK_INT(match->late_moves[SEAT_FIRST], 21);
    CHECK_INT(match->late_moves[SEAT_SECOND], 3);
    CHECK_STR(match->detail, sent.detail);
    CHECK(!reader_match(test->reader, id + 1, NULL));
}

static void the_moves_of_every_game_come_back(void)
{
    g_autoptr(TestStore) test = test_store_new();
    for (size_t i = 0; i < games_count(); i++) {
        Match sent = rated_match("ann", "bob", TIE);
        sent.board = board_start(games_at(i));
        Move legal[GAME_MAX_MOVES];
        for (int n_legal; (n_legal = board_legal_moves(&sent.board, legal));)
            board_play(&sent.board, legal[n_legal / 2]);
        guint64 id = test_store_send(test, sent);
        test_store_wait(test);
        g_autoptr(Match) match = reader_match(test->reader, id, NULL);
        REQUIRE(match && match->board.rules == games_at(i));
        CHECK_INT(match->board.n_moves, sent.board.n_moves);
        CHECK(memcmp(match->board.moves, sent.board.moves, sent.board.n_moves * sizeof(Move)) == 0);
    }
}

static void an_aborted_match_is_kept_and_counts_for_nobody(void)
{
    g_autoptr(TestStore) test = test_store_new();
    Match aborted = rated_match("Ann", "bob", "5");
    aborted.reason = REASON_ABORTED;
    aborted.winner = SEAT_NONE;
    test_store_send(test, aborted);
    test_store_play(test, "ANN", "bob", TIE);
    Totals totals;
    REQUIRE(reader_totals(test->reader, NULL, &totals, NULL));
    CHECK_INT(totals.played, 1);
    CHECK_INT(totals.ties, 1);
    CHECK_INT(totals.aborted, 1);
    g_autofree PlayerRecord *ann = reader_player(test->reader, "ann", NULL);
    CHECK_STR(ann->name, "Ann");
    CHECK_INT(ann->tally.played, 1);
    CHECK_INT(ann->by_game[0].rated, 1);
}

static void ids_go_on_after_a_clean_stop_without_a_gap(void)
{
    g_autoptr(TestStore) test = test_store_new();
    CHECK_INT(test_store_play(test, "ann", "bob", TIE), 1);
    CHECK_INT(store_take_match_id(test->store), 2);
    test_store_reopen(test);
    CHECK_INT(store_take_match_id(test->store), 3);
}

static void no_id_is_handed_out_before_it_is_reserved_on_disk(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_run_sql(test, "CREATE TRIGGER broken BEFORE UPDATE ON counters"
                             " BEGIN SELECT RAISE(ABORT, 'no room'); END");
    for (guint64 id = 1; id <= LIMIT_RESERVED_IDS; id++)
        REQUIRE(store_take_match_id(test->store) == id);
    CHECK_INT(store_take_match_id(test->store), 0);
    test_store_run_sql(test, REPAIR_COMMITS);
    guint64 id = 0;
    while (!(id = store_take_match_id(test->store)))
        g_usleep(1000);
    CHECK_INT(id, LIMIT_RESERVED_IDS + 1);
}

static void a_failed_commit_is_tried_again_and_counts_once(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_run_sql(test, BREAK_COMMITS);
    test_store_send(test, rated_match("ann", "bob", FIRST_WINS));
    wait_for_failures(test, 1);
    test_store_send(test, rated_match("cy", "ann", TIE));
    wait_for_failures(test, 2);
    CHECK(!reader_match(test->reader, 1, NULL));
    test_store_run_sql(test, REPAIR_COMMITS);
    test_store_wait(test);
    REQUIRE(test->recorded->len == 2);
    CHECK_INT(g_array_index(test->recorded, guint64, 0), 1);
    g_autofree PlayerRecord *bob = reader_player(test->reader, "bob", NULL);
    CHECK_NEAR(bob->by_game[0].rating, 1337.69, 0.01);
    g_autofree char *problems = test_store_problems(test);
    CHECK_STR(problems, "");
}

static void a_failed_registration_is_final(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_play(test, "ann", "bob", TIE);
    test_store_run_sql(test, BREAK_COMMITS);
    GError *error = test_store_register(test, "ann", "token");
    CHECK_ERROR(error, "no room");
    test_store_run_sql(test, REPAIR_COMMITS);
    test_store_play(test, "ann", "bob", TIE);
    g_autofree PlayerRecord *ann = reader_player(test->reader, "ann", NULL);
    CHECK(!ann->registered);
    CHECK_INT(ann->by_game[0].rated, 2);
}

static void closing_says_what_could_not_be_saved(void)
{
    g_autoptr(TestStore) test = test_store_new();
    test_store_run_sql(test, BREAK_COMMITS);
    test_store_send(test, rated_match("ann", "bob", TIE));
    test_store_send(test, rated_match("ann", "bob", TIE));
    wait_for_failures(test, 1);
    GError *error = NULL;
    CHECK(!store_close(g_steal_pointer(&test->store), 0, &error));
    CHECK_ERROR(error, "2 results could not be saved");
}

static void the_latest_note_is_kept(void)
{
    g_autoptr(TestStore) test = test_store_new();
    store_set_note(test->store, "terms", "old");
    store_set_note(test->store, "terms", "new");
    test_store_play(test, "ann", "bob", TIE);
    g_autofree char *note = reader_note(test->reader, "terms", NULL);
    CHECK_STR(note, "new");
    CHECK(!reader_note(test->reader, "other", NULL));
}

/* A killed process loses nothing without this, so no test with kill -9 would miss it. */
static void every_commit_is_synced(void)
{
    g_autoptr(TempDir) dir = temp_dir_new();
    g_autoptr(Db) db = state_dir_open_to_write(dir, NULL, NULL, NULL);
    REQUIRE(db);
    CHECK_INT(DB_NUMBER(db, "PRAGMA synchronous"), 2);
    CHECK(DB_NUMBER(db, "SELECT journal_mode = 'wal' FROM pragma_journal_mode"));
}

SUITE(TEST(every_field_of_a_match_comes_back), TEST(the_moves_of_every_game_come_back),
      TEST(an_aborted_match_is_kept_and_counts_for_nobody),
      TEST(ids_go_on_after_a_clean_stop_without_a_gap),
      TEST(no_id_is_handed_out_before_it_is_reserved_on_disk),
      TEST(a_failed_commit_is_tried_again_and_counts_once), TEST(a_failed_registration_is_final),
      TEST(closing_says_what_could_not_be_saved), TEST(the_latest_note_is_kept),
      TEST(every_commit_is_synced))
