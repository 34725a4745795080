/* Tournaments in the store, as an arena writes them and the API reads them. */
#include "store/tournaments.h"

#include "tests/store/test_store.h"

static TournamentRecord *round_robin(guint n_entrants, guint n_rounds)
{
    TournamentTerms terms = {
        .name = "arena", .game = &tictactoe_rules, .rules.matches = 2, .is_arena = TRUE};
    TournamentRecord *record = tournament_record_new(&terms);
    for (guint i = 0; i < n_entrants; i++) {
        g_autofree char *name = g_strdup_printf("bot%u", i);
        tournament_record_add_entry(record, name);
    }
    tournament_record_start(record);
    for (guint i = 0; i < n_rounds; i++)
        tournament_pair_round(record->tournament);
    return record;
}

/* The side says who moves first. */
static void play(TestStore *test, const TournamentRecord *record, guint number, int side,
                 const char *moves)
{
    const Tournament *tournament = record->tournament;
    const Pairing *pairing = tournament_pairing(tournament, number);
    Match match = rated_match(tournament_name_of(tournament, pairing->entrants[side]),
                              tournament_name_of(tournament, pairing->entrants[1 - side]), moves);
    match.tournament =
        (TournamentPlace){.name = "arena", .round = pairing->round, .pairing = number};
    test_store_send(test, match);
    test_store_wait(test);
}

static TournamentReport *report_of(TestStore *test, TournamentCache *cache, guint round)
{
    return reader_tournament_report(test->reader, cache, "ARENA", round, NULL);
}

static void scores_follow_results_and_outlast_their_matches(void)
{
    g_autoptr(TestStore) test = test_store_new_temporary(1);
    g_autoptr(TournamentRecord) record = round_robin(4, 1);
    g_auto(TournamentCache) cache = {0};
    store_replace_tournament(test->store, record, FALSE);
    play(test, record, 0, 1, FIRST_WINS);
    g_autoptr(TournamentReport) early = report_of(test, &cache, 0);
    REQUIRE(early);

    play(test, record, 0, 0, TIE);
    tournament_pair_round(record->tournament);
    store_add_pairings(test->store, record, 2);
    play(test, record, 3, 1, SECOND_WINS);
    g_autoptr(TournamentReport) report = report_of(test, &cache, 0);
    REQUIRE(report && report->end_pairing == 4);
    const Tally *tally = &tournament_pairing(report->record->tournament, 0)->tally;
    CHECK(tally->wins == 0 && tally->losses == 1 && tally->ties == 1);
    CHECK_INT(tournament_pairing(report->record->tournament, 3)->tally.wins, 1);
    CHECK_INT(report->matches->len, 1);
    CHECK_INT(report->round, 1);
}

static void earlier_matches_are_adopted_by_their_players(void)
{
    g_autoptr(TestStore) test = test_store_new();
    guint64 id = test_store_play(test, "bot1", "bot0", TIE);
    test_store_play(test, "bot1", "stranger", TIE);
    g_auto(TournamentCache) cache = {0};
    for (guint n_entrants = 2; n_entrants <= 5; n_entrants++) {
        g_autoptr(TournamentRecord) record = round_robin(n_entrants, n_entrants);
        store_replace_tournament(test->store, record, TRUE);
        test_store_play(test, "ann", "bob", TIE);
        g_autoptr(TournamentReport) report = report_of(test, &cache, 0);
        REQUIRE(report && report->matches->len == 1);
        PairedMatch found = g_array_index(report->matches, PairedMatch, 0);
        const Pairing *pairing = tournament_pairing(record->tournament, found.pairing);
        CHECK_INT(found.id, id);
        CHECK_INT(pairing->entrants[0] + pairing->entrants[1], 1);
        g_autoptr(Match) match = reader_match(test->reader, id, NULL);
        CHECK_INT(match->tournament.round, pairing->round);
    }
}

static void a_report_lists_whole_rounds_up_to_its_limit(void)
{
    g_autoptr(TestStore) test = test_store_new_temporary(1);
    g_autoptr(TournamentRecord) record = round_robin(600, 20);
    g_auto(TournamentCache) cache = {0};
    store_replace_tournament(test->store, record, FALSE);
    play(test, record, 0, 0, TIE);
    g_autoptr(TournamentReport) report = report_of(test, &cache, 0);
    REQUIRE(report);
    CHECK_INT(report->end_pairing, LIMIT_LISTED_PAIRINGS / 300 * 300);
    g_autoptr(TournamentReport) last = report_of(test, &cache, 20);
    CHECK(last->first_pairing == 5700 && last->end_pairing == 6000);
    g_autoptr(TournamentReport) beyond = report_of(test, &cache, 21);
    CHECK_INT(beyond->end_pairing, beyond->first_pairing);
}

static void an_impossible_pairing_is_an_error(void)
{
    g_autoptr(TestStore) test = test_store_new();
    g_autoptr(TournamentRecord) record = round_robin(4, 1);
    store_replace_tournament(test->store, record, FALSE);
    play(test, record, 0, 0, TIE);
    test_store_run_sql(test, "UPDATE tournament_pairings SET second = 9");
    g_autoptr(GError) error = NULL;
    CHECK(!reader_tournament(test->reader, "arena", TRUE, &error));
    CHECK(error && g_strrstr(error->message, "pairing 0 of the tournament arena"));
}

SUITE(TEST(scores_follow_results_and_outlast_their_matches),
      TEST(earlier_matches_are_adopted_by_their_players),
      TEST(a_report_lists_whole_rounds_up_to_its_limit), TEST(an_impossible_pairing_is_an_error))
