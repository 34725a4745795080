/* Gomoku's rules, by example and over every line of the board. */
#include "games/board_text.h"
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <string.h>

#define SIDE 15

static void the_position_runs_row_by_row_from_a1(void)
{
    Board board = board_after("gomoku", "b1 a2 o15 a10");
    char position[GAME_POSITION_SIZE];
    board_write_position(&board, position);
    g_autofree char *expected = g_strnfill((gsize)SIDE * SIDE, '.');
    expected[1] = expected[224] = 'X';
    expected[15] = expected[135] = 'O';
    CHECK_STR(position, expected);
    CHECK_STR(board_try(&board, "A10"), "that cell is taken");
    CHECK_STR(board_try(&board, "a16"), "that is not a move in this game");
    CHECK_STR(board_try(&board, "p1"), "that is not a move in this game");
}

/* X takes five cells an equal step apart, the `last` of them last. O keeps out of the way. */
static gboolean five_win(int first, int step, int last)
{
    Board board = board_after("gomoku", "");
    for (int i = 1; i < 5; i++) {
        board_play(&board, (Move)(first + (last + i) % 5 * step));
        board_play(&board, (Move)((first + 100 + 2 * i) % (SIDE * SIDE)));
    }
    gboolean was_seen = board.rules->can_win_at_once(&board.state);
    board_play(&board, (Move)(first + last * step));
    CHECK(was_seen || board.outcome == OUTCOME_OPEN);
    return board.outcome == OUTCOME_FIRST_WINS;
}

/* 165 across, 165 down and 121 on each diagonal. None wraps around an edge. */
static void there_are_572_lines_of_five(void)
{
    static const int steps[] = {1, SIDE - 1, SIDE, SIDE + 1};
    for (int last = 0; last < 5; last++) {
        int n_lines = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
            for (int first = 0; first + 4 * steps[i] < SIDE * SIDE; first++)
                n_lines += five_win(first, steps[i], last);
        }
        CHECK_INT(n_lines, 572);
    }
}

static void six_in_a_line_win_and_are_all_shown(void)
{
    Board board = board_after("gomoku", "h8 a1 h9 b1 h10 c1 h12 e1 h13 f1 o15 d1");
    CHECK_INT(board.outcome, OUTCOME_SECOND_WINS);
    GameView view;
    board_view(&board, &view);
    for (int i = 0; i < SIDE * SIDE; i++)
        CHECK_INT(view.cells[i].is_winning, i < 6);
}

static void a_full_board_ties(void)
{
    Board board = board_after("gomoku", "");
    /* Pairs of cells alternate along a row, and each row is the last one's opposite. */
    int next[2] = {0, 0};
    while (board.outcome == OUTCOME_OPEN) {
        Seat seat = board_turn(&board);
        while ((next[seat] % SIDE / 2 + next[seat] / SIDE) % 2 != (int)seat)
            next[seat]++;
        REQUIRE(next[seat] < SIDE * SIDE);
        board_play(&board, (Move)next[seat]++);
    }
    CHECK_INT(board.n_moves, SIDE * SIDE);
    CHECK_INT(board.outcome, OUTCOME_TIE);
}

static void rows_of_text_line_up_under_their_letters(void)
{
    Board board = board_after("gomoku", "a9 o10");
    BoardText drawn = board_text(&board, "");
    CHECK(g_str_has_prefix(drawn.text, "    a  b  c  d  e  f  g  h  i  j  k  l  m  n  o\n"));
    CHECK(strstr(drawn.text, "\n 9  X  .  .  .  .  .  .  .  .  .  .  .  .  .  .\n"
                             "10  .  .  .  .  .  .  .  .  .  .  .  .  .  .  O\n"));
}

SUITE(TEST(the_position_runs_row_by_row_from_a1), TEST(there_are_572_lines_of_five),
      TEST(six_in_a_line_win_and_are_all_shown), TEST(a_full_board_ties),
      TEST(rows_of_text_line_up_under_their_letters))
