#include "ai/review.h"
#include "games/registry.h"
#include "tests/support/check.h"

static Review reviewed(const char *game, const char *moves)
{
    Board board = board_start(games_find(game));
    for (const char *move = moves; *move; move++)
        CHECK_STR(board_try(&board, (const char[]){*move, '\0'}), NULL);
    g_autoptr(Solver) solver = solver_new();
    Review review;
    review_board(solver, &board, &review);
    return review;
}

static void check_summary(const char *game, const char *moves, const char *expected)
{
    Review review = reviewed(game, moves);
    g_autofree char *summary = review_summary(&review);
    CHECK_STR(summary, expected);
}

static void only_the_centre_answers_a_corner(void)
{
    check_summary("tictactoe", "12539", "move 2 turned a tie into a loss; 5 held it");
}

static void every_better_move_is_named(void)
{
    check_summary("tictactoe", "52", "move 2 turned a tie into a loss; 1, 3, 7 or 9 held it");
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
                  "no move was a mistake: perfect play wins this game for the second seat");
}

SUITE(TEST(only_the_centre_answers_a_corner), TEST(every_better_move_is_named),
      TEST(values_are_the_movers_own), TEST(a_slower_win_is_no_mistake),
      TEST(a_faultless_match_says_so))
