/* Who plays whom from where, and how the matches are counted and put into words. */
#include "bots/arena/conclusions.h"
#include "games/registry.h"
#include "tests/support/check.h"

#include <string.h>

static Schedule schedule_of(const char *game, guint n_bots, guint64 opening_plies)
{
    Schedule schedule = {.rules = games_find(game),
                         .n_bots = n_bots,
                         .matches = 1000,
                         .opening_plies = opening_plies};
    for (guint i = 0; i < n_bots; i++)
        schedule.bots[i] = (Entrant){.name = {(char)('a' + i)}, .takes_openings = TRUE};
    return schedule;
}

static void every_bot_meets_every_other_equally_from_both_seats(void)
{
    Schedule schedule = schedule_of("eight", 5, 0);
    int meetings[5][5] = {0};
    g_autoptr(Contest) contest = contest_new(&schedule);
    while (contest_has_next(contest)) {
        ScheduledMatch scheduled = contest_take_next(contest);
        meetings[scheduled.bots[SEAT_FIRST]][scheduled.bots[SEAT_SECOND]]++;
    }
    for (int i = 0; i < 5 * 5; i++)
        CHECK_INT(meetings[i / 5][i % 5], i / 5 == i % 5 ? 0 : 500);
}

static void a_contest_of_single_matches_shares_out_the_first_seat(void)
{
    for (guint n_bots = 2; n_bots <= 17; n_bots++) {
        Schedule schedule = schedule_of("eight", n_bots, 0);
        schedule.matches = 1;
        schedule.plays_by_rounds = TRUE;
        g_autoptr(Contest) contest = contest_new(&schedule);
        int balances[17] = {0};
        guint round = 1;
        while (contest_has_next(contest)) {
            ScheduledMatch scheduled = contest_take_next(contest);
            CHECK(scheduled.round >= round);
            round = scheduled.round;
            balances[scheduled.bots[SEAT_FIRST]]++;
            balances[scheduled.bots[SEAT_SECOND]]--;
        }
        for (guint bot = 0; bot < n_bots; bot++)
            CHECK_INT(ABS(balances[bot]), (n_bots - 1) % 2);
    }
}

static ScheduledMatch schedule_match(const Schedule *schedule, guint64 number)
{
    g_autoptr(Contest) contest = contest_new(schedule);
    ScheduledMatch scheduled = {0};
    for (guint64 i = 0; i <= number && contest_has_next(contest); i++)
        scheduled = contest_take_next(contest);
    return scheduled;
}

static gboolean same_moves(Board one, Board other)
{
    return one.n_moves == other.n_moves && memcmp(one.moves, other.moves, one.n_moves) == 0;
}

static Board opening_of(const Schedule *schedule, guint64 number)
{
    ScheduledMatch scheduled = schedule_match(schedule, number);
    return schedule_opening(schedule, &scheduled);
}

static void an_opening_is_played_from_both_seats_and_then_changes(void)
{
    Schedule schedule = schedule_of("ultimate", 3, 6);
    for (guint64 number = 0; number < 60; number++) {
        gboolean returns =
            same_moves(opening_of(&schedule, number), opening_of(&schedule, number + 3));
        CHECK_INT(returns, schedule_match(&schedule, number).index % 2 == 0);
    }
}

static void only_pairings_that_can_take_an_opening_get_one(void)
{
    Schedule schedule = schedule_of("ultimate", 3, 4);
    schedule.bots[2].takes_openings = FALSE;
    CHECK_INT(opening_of(&schedule, 0).n_moves, 4);
    CHECK_INT(opening_of(&schedule, 1).n_moves, 0);
    CHECK_INT(opening_of(&schedule, 2).n_moves, 0);
}

static void no_opening_is_over_or_won_with_the_next_move(void)
{
    Schedule schedule = schedule_of("tictactoe", 2, 6);
    for (guint64 number = 0; number < 1000; number++) {
        Board board = opening_of(&schedule, number);
        REQUIRE(board.n_moves == 6 && board.outcome == OUTCOME_OPEN);
        Move moves[GAME_MAX_MOVES];
        for (int i = board_legal_moves(&board, moves) - 1; i >= 0; i--) {
            Board next = board;
            board_play(&next, moves[i]);
            REQUIRE(next.outcome == OUTCOME_OPEN);
        }
    }
    CHECK(!opening_length_is_playable(schedule.rules, 9));
}

static guint64 count_distinct(DistinctCounter *distinct, guint64 n_values)
{
    guint64 count = 0;
    for (guint64 value = 0; value < n_values; value++)
        count += distinct_add(distinct, hash_extend(7, value));
    return count;
}

static void distinct_counts_are_exact_and_then_close(void)
{
    g_autoptr(DistinctCounter) distinct = distinct_new(10000);
    CHECK_INT(count_distinct(distinct, 8000), 8000);
    CHECK_INT(count_distinct(distinct, 8000), 0);
    CHECK(distinct_is_exact(distinct));
    CHECK_NEAR(8000 + (double)count_distinct(distinct, 1000000), 1000000, 30000);
    CHECK(!distinct_is_exact(distinct));
    CHECK_INT(count_distinct(distinct, 1000000), 0);
}

/* Each letter is a result for bot a: W, L or T. */
static Scores *scores_after(const Schedule *schedule, const char *results, int times)
{
    Scores *scores = scores_new(schedule);
    for (size_t i = 0; i < strlen(results) * times && !scores_are_final(scores); i++) {
        char result = results[i % strlen(results)];
        Seat seat = seat_at_ply((int)i + (result == 'L'));
        contest_has_next(scores->contest);
        ScheduledMatch scheduled = contest_take_next(scores->contest);
        Match match = {.board = schedule_opening(schedule, &scheduled),
                       .reason = REASON_RULES,
                       .winner = result == 'T' ? SEAT_NONE : seat};
        scores_add(scores, &scheduled, &match);
    }
    return scores;
}

static void results_are_counted_in_pairs_and_a_lone_match_as_half_of_one(void)
{
    Schedule schedule = schedule_of("ultimate", 2, 6);
    g_autoptr(Scores) scores = scores_after(&schedule, "WLTTWTLLW", 1);
    BotResults results = scores_between(scores, 0, 1);
    static const double expected[PAIR_SCORES] = {1, 0, 2, 1, 0.5};
    for (int i = 0; i < PAIR_SCORES; i++)
        CHECK_NEAR(results.pairs.counts[i], expected[i], 0);
    CHECK_NEAR(pairs_estimate(&results.pairs).elo, 0, 1e-9);
    CHECK_INT(scores_distinct(scores), 9);
}

static void late_moves_and_forfeits_are_counted_by_bot(void)
{
    Schedule schedule = schedule_of("eight", 2, 0);
    g_autoptr(Scores) scores = scores_new(&schedule);
    REQUIRE(contest_has_next(scores->contest));
    ScheduledMatch scheduled = contest_take_next(scores->contest);
    scores_add(scores, &scheduled,
               &(Match){.reason = REASON_CRASHED, .winner = SEAT_FIRST, .late_moves = {1, 12}});
    g_auto(GStrv) warnings = conclusions_warnings(scores);
    REQUIRE(g_strv_length(warnings) == 3);
    CHECK_CONTAINS(warnings[0], "a was late on 1 move,");
    CHECK_CONTAINS(warnings[1], "b forfeited 1 of 1 match (crashed: 1)");
    CHECK_CONTAINS(warnings[2], "b was late on 12 moves");
}

static void check_words(const Schedule *schedule, const char *results, int times,
                        const char *expected)
{
    g_autoptr(Scores) scores = scores_after(schedule, results, times);
    g_auto(GStrv) sentences = conclusions_summary(scores);
    g_autofree char *text = g_strjoinv(" ", sentences);
    CHECK_CONTAINS(text, expected);
}

static void the_verdict_claims_no_more_than_the_results_show(void)
{
    Schedule schedule = schedule_of("ultimate", 2, 6);
    check_words(&schedule, "W", 0, "a and b have not played");
    check_words(&schedule, "W", 1, "proves nothing");
    check_words(&schedule, "L", 4, "b won all 4 matches against a, but so few could be luck");
    check_words(&schedule, "W", 20, "it won all 20 matches. The gap is at least 140 Elo");
    check_words(&schedule, "T", 20, "tied every match, so neither is shown to be stronger");
    check_words(&schedule, "WWL", 4, "cannot be told apart after 12 matches: a is at +120 Elo");
    check_words(&schedule, "LLW", 40, "b is stronger than a, by about 120 Elo");
    schedule.opening_plies = 0;
    check_words(&schedule, "W", 20, "mostly repeats");
}

static void the_tests_verdict_follows_what_was_asked(void)
{
    Schedule schedule = schedule_of("ultimate", 2, 6);
    schedule.has_sprt = TRUE;
    schedule.sprt = (Sprt){0, 50};
    check_words(&schedule, "W", 4, "inconclusive");
    check_words(
        &schedule, "W", 999,
        "a is better than b: the test rules out a lead of 0 Elo or less. a won all 46 matches.");
    check_words(&schedule, "LLLW", 999,
                "of 50 Elo or more. After 40 matches, a is at -191 Elo (95%");
    check_words(&schedule, "T", 999, "a is not clearly better than b");
    schedule.sprt = (Sprt){-50, 0};
    check_words(&schedule, "T", 999, "a is not clearly worse than b");
    check_words(&schedule, "L", 999, "a is worse than b");
}

SUITE(TEST(every_bot_meets_every_other_equally_from_both_seats),
      TEST(a_contest_of_single_matches_shares_out_the_first_seat),
      TEST(an_opening_is_played_from_both_seats_and_then_changes),
      TEST(only_pairings_that_can_take_an_opening_get_one),
      TEST(no_opening_is_over_or_won_with_the_next_move),
      TEST(distinct_counts_are_exact_and_then_close),
      TEST(results_are_counted_in_pairs_and_a_lone_match_as_half_of_one),
      TEST(late_moves_and_forfeits_are_counted_by_bot),
      TEST(the_verdict_claims_no_more_than_the_results_show),
      TEST(the_tests_verdict_follows_what_was_asked))
