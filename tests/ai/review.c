#include "ai/review.h"
#include "games/registry.h"
#include "model/move_list.h"
#include "tests/support/check.h"

static Review reviewed_with_end(const char *game, const char *moves, Reason reason, Seat winner)
{
    Match match = match_start(1, board_start(games_find(game)), "ann", "bob", 0);
    for (const char *move = moves; *move; move++)
        CHECK_STR(board_try(&match.board, (const char[]){*move, '\0'}), NULL);
    match.reason = reason;
    match.winner = winner;
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.level = LEVEL_BEST});
    Review review;
    review_init(&review, &match);
    review_judge(&review, searcher, &(StopCheck){0});
    CHECK(review.is_judged && review.is_exact);
    return review;
}

static Review reviewed(const char *game, const char *moves)
{
    return reviewed_with_end(game, moves, REASON_NONE, SEAT_NONE);
}

static void check_summary(const char *game, const char *moves, const char *expected)
{
    Review review = reviewed(game, moves);
    g_autofree char *summary = review_summary(&review);
    CHECK_STR(summary, expected);
}

static void only_the_centre_answers_a_corner(void)
{
    check_summary("tictactoe", "12539",
                  "bob's first move, cell 2, lost the match. Cell 5 would have tied");
}

static void every_better_move_is_named(void)
{
    check_summary(
        "tictactoe", "52",
        "bob's first move, cell 2, could have lost the match. Cell 1, 3, 7 or 9 would have tied");
}

static void a_missed_win_is_not_called_a_loss(void)
{
    check_summary("tictactoe", "123",
                  "ann's second move, cell 3, missed a win. Cell 4, 5 or 7 would have won");
}

static void values_are_the_movers_own(void)
{
    Review review = reviewed("tictactoe", "12539");
    const Value expected[] = {VALUE_TIE, VALUE_LOSS, VALUE_WIN, VALUE_LOSS, VALUE_WIN};
    for (int ply = 0; ply < review.board.n_moves; ply++) {
        CHECK_INT(review.moves[ply].value, expected[ply]);
        CHECK_INT(review.moves[ply].n_better, ply == 1);
    }
    CHECK_INT(review.deciding_ply, 1);
}

static void a_slower_win_is_no_mistake(void)
{
    CHECK_INT(reviewed("tictactoe", "12534").deciding_ply, 1);
}

static void a_faultless_match_says_so(void)
{
    check_summary("tictactoe", "", "no move was made");
    check_summary("tictactoe", "513746289", "no move was a mistake: perfect play ties this game");
    check_summary("eight", "1",
                  "no move was a mistake: with perfect play, the second player wins this game");
}

static void a_forfeit_is_told_as_what_it_was(void)
{
    static const struct {
        const char *moves;
        Reason reason;
        Seat winner;
        const char *summary;
    } cases[] = {
        {"52", REASON_TIMEOUT, SEAT_SECOND, "bob won: ann ran out of time"},
        {"51", REASON_ILLEGAL_MOVE, SEAT_SECOND, "bob won: ann sent an illegal move"},
        {"", REASON_CRASHED, SEAT_FIRST, "ann won: bob crashed"},
        {"5", REASON_ABANDONED, SEAT_FIRST, "ann won: bob left"},
        {"125", REASON_RESIGNED, SEAT_FIRST,
         "ann won: bob resigned. Before that, bob's first move, cell 2, could have lost the match. "
         "Cell 5 would have tied"},
        {"52", REASON_ABORTED, SEAT_NONE, "the match was aborted, so no move decided it"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Review review =
            reviewed_with_end("tictactoe", cases[i].moves, cases[i].reason, cases[i].winner);
        g_autofree char *summary = review_summary(&review);
        CHECK_STR(summary, cases[i].summary);
    }
}

static void an_estimate_is_worded_as_one(void)
{
    Match match = match_start(1, board_start(games_find("ultimate")), "ann", "bob", 0);
    board_try(&match.board, "a1");
    Review review;
    review_init(&review, &match);
    review.moves[0] = (ReviewedMove){.best = VALUE_UNKNOWN,
                                     .value = VALUE_UNKNOWN,
                                     .best_score = 0.6,
                                     .score = 0.25,
                                     .n_better = 1,
                                     .better = {game_find_move(match.board.rules, "e5")}};
    g_autofree char *summary = review_summary(&review);
    CHECK_STR(summary, "ann's first move, cell a1, cut the chances from 60% to 25% (an estimate). "
                       "Cell e5 looks better");
}

static void a_player_who_starts_behind_can_still_make_the_deciding_mistake(void)
{
    Match match = match_start(1, board_start(games_find("gomoku")), "ann", "bob", 0);
    CHECK(move_list_play(&match.board, "h8 a1 h9 a2 h10 a3 h11 a4 h12", NULL));
    match_end_by_rules(&match, 0);
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.level = LEVEL_BEST});
    Review review;
    review_init(&review, &match);
    review_judge(&review, searcher, &(StopCheck){0});
    g_autofree char *summary = review_summary(&review);
    CHECK_CONTAINS(summary, "bob's first move, cell a1, cut the chances");
}

SUITE(TEST(a_player_who_starts_behind_can_still_make_the_deciding_mistake),
      TEST(an_estimate_is_worded_as_one), TEST(a_forfeit_is_told_as_what_it_was),
      TEST(only_the_centre_answers_a_corner), TEST(every_better_move_is_named),
      TEST(a_missed_win_is_not_called_a_loss), TEST(values_are_the_movers_own),
      TEST(a_slower_win_is_no_mistake), TEST(a_faultless_match_says_so))
