/* Each game's own rules, by example and against plain readings of its position. */
#include "games/board_text.h"
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <string.h>

#define RANDOM_MATCHES 1500

/* O wins the centre board, and X's last move sends O there. */
#define CENTRE_WON "e5 d4 b2 e4 e2 f4 h2"

static void check_position(const char *game, const char *moves, const char *expected)
{
    Board board = board_after(game, moves);
    char position[GAME_POSITION_SIZE];
    board_write_position(&board, position);
    CHECK_STR(position, expected);
}

static void positions_are_written_from_the_top_left(void)
{
    check_position("tictactoe", "5 1 9", "O...X...X");
    check_position("eight", "", "0,0");
    check_position("eight", "3 2", "5,2");
    check_position("connect4", "1 1 7", "............................O......X.....X");
    check_position("ultimate", "d1 b3",
                   "...X...............O......."
                   "......................................................");
}

static void check_refusal(const char *game, const char *moves, const char *move, const char *why)
{
    Board board = board_after(game, moves);
    CHECK_STR(board_try(&board, move), why);
}

static void refusals_name_their_cause(void)
{
    check_refusal("tictactoe", "5", "5", "that cell is taken");
    check_refusal("tictactoe", "5", "10", "that is not a move in this game");
    check_refusal("tictactoe", "1 4 2 5 3", "6", "the match is over");
    check_refusal("eight", "2", "2", "your move may not be the same as the last move");
    check_refusal("connect4", "333333", "3", "that column is full");
    check_refusal("ultimate", "e5", "e5", "that cell is taken");
    check_refusal("ultimate", "c1", "a1", "you must play in the top right board, g1 to i3");
    check_refusal("ultimate", CENTRE_WON, "e6", "that small board is already won");
}

static void check_text(const char *game, const char *moves, const char *expected)
{
    Board board = board_after(game, moves);
    BoardText drawn = board_text(&board, "# ");
    CHECK_STR(drawn.text, expected);
}

static void small_boards_show_their_moves_in_the_cells(void)
{
    check_text("tictactoe", "5 1",
               "#  O | 2 | 3\n"
               "# ---+---+---\n"
               "#  4 | X | 6\n"
               "# ---+---+---\n"
               "#  7 | 8 | 9\n");
    check_text("eight", "3",
               "#  1 | 2 | X\n"
               "# score: 3, target: 8\n");
}

static void connect4_numbers_its_columns(void)
{
    check_text("connect4", "4 4 5",
               "#  1  2  3  4  5  6  7\n"
               "#  .  .  .  .  .  .  .\n"
               "#  .  .  .  .  .  .  .\n"
               "#  .  .  .  .  .  .  .\n"
               "#  .  .  .  .  .  .  .\n"
               "#  .  .  .  O  .  .  .\n"
               "#  .  .  .  X  X  .  .\n");
}

static void ultimate_shows_won_boards_and_where_to_play(void)
{
    check_text("ultimate", CENTRE_WON " a7",
               "#    a  b  c   d  e  f   g  h  i\n"
               "# 1  *  *  * | .  .  . | .  .  .\n"
               "# 2  *  X  * | .  X  . | .  X  .\n"
               "# 3  *  *  * | .  .  . | .  .  .\n"
               "#   ---------+---------+---------\n"
               "# 4  .  .  . | O  O  O | .  .  .\n"
               "# 5  .  .  . | o  X  o | .  .  .\n"
               "# 6  .  .  . | o  o  o | .  .  .\n"
               "#   ---------+---------+---------\n"
               "# 7  O  .  . | .  .  . | .  .  .\n"
               "# 8  .  .  . | .  .  . | .  .  .\n"
               "# 9  .  .  . | .  .  . | .  .  .\n"
               "# X boards: 0, O boards: 1\n");
}

/* 'X' or 'O' for a line of that length; else '=' if no cell is '.', or '.'. */
static char judge_grid(const char *cells, int rows, int columns, int length)
{
    static const int steps[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int i = 0; i < rows * columns; i++) {
        for (size_t way = 0; way < G_N_ELEMENTS(steps) && strchr("XO", cells[i]); way++) {
            int run = 0;
            for (int row = i / columns, column = i % columns;
                 row < rows && column >= 0 && column < columns &&
                 cells[row * columns + column] == cells[i];
                 row += steps[way][0], column += steps[way][1])
                run++;
            if (run >= length)
                return cells[i];
        }
    }
    return memchr(cells, '.', rows * columns) ? '.' : '=';
}

static char verdict_of(const Board *board)
{
    return "XO=."[board->outcome];
}

static int count_winning_cells(const Board *board)
{
    GameView view;
    board_view(board, &view);
    int count = 0;
    for (int i = 0; i < VIEW_MAX_CELLS; i++)
        count += view.cells[i].is_winning;
    return count;
}

static void connect4_ends_as_a_scan_of_the_grid_says(void)
{
    Rng rng = rng_from_seed(1);
    int ends[OUTCOME_OPEN] = {0};
    for (int i = 0; i < RANDOM_MATCHES; i++) {
        Board board = board_after("connect4", "");
        while (board.outcome == OUTCOME_OPEN) {
            char position[GAME_POSITION_SIZE];
            board_play_at_random(&board, &rng);
            board_write_position(&board, position);
            REQUIRE(verdict_of(&board) == judge_grid(position, 6, 7, 4));
        }
        REQUIRE(board.outcome == OUTCOME_TIE || count_winning_cells(&board) >= 4);
        ends[board.outcome]++;
    }
    CHECK(ends[OUTCOME_FIRST_WINS] && ends[OUTCOME_SECOND_WINS] && ends[OUTCOME_TIE]);
}

static void judge_small_boards(const char *position, char boards[9])
{
    for (int board = 0; board < 9; board++) {
        char cells[9];
        for (int cell = 0; cell < 9; cell++)
            cells[cell] = position[(board / 3 * 3 + cell / 3) * 9 + board % 3 * 3 + cell % 3];
        boards[board] = judge_grid(cells, 3, 3, 3);
    }
}

static char judge_by_count(const char boards[9])
{
    int lead = 0;
    for (int board = 0; board < 9; board++)
        lead += (boards[board] == 'X') - (boards[board] == 'O');
    return "O=X"[1 + (lead > 0) - (lead < 0)];
}

static gboolean ultimate_allows_the_right_cells(const Board *board, const char *position,
                                                const char boards[9])
{
    const char *last = board_move_name(board, board->n_moves - 1);
    int sent_to = (last[1] - '1') % 3 * 3 + (last[0] - 'a') % 3;
    for (int move = 0; move < 81; move++) {
        int column = board->rules->move_names[move][0] - 'a';
        int row = board->rules->move_names[move][1] - '1';
        int small = row / 3 * 3 + column / 3;
        gboolean is_legal = position[row * 9 + column] == '.' && boards[small] == '.' &&
                            (small == sent_to || boards[sent_to] != '.');
        if (is_legal == (board_refusal(board, move) != NULL))
            return FALSE;
    }
    return TRUE;
}

static void ultimate_plays_and_ends_as_a_scan_of_the_grid_says(void)
{
    Rng rng = rng_from_seed(1);
    int counted_ends[OUTCOME_OPEN + 1] = {0};
    for (int i = 0; i < RANDOM_MATCHES; i++) {
        Board board = board_after("ultimate", "");
        while (board.outcome == OUTCOME_OPEN) {
            char position[GAME_POSITION_SIZE];
            char boards[9];
            board_play_at_random(&board, &rng);
            board_write_position(&board, position);
            judge_small_boards(position, boards);
            char by_lines = judge_grid(boards, 3, 3, 3);
            REQUIRE(verdict_of(&board) == (by_lines == '=' ? judge_by_count(boards) : by_lines));
            if (by_lines == '.')
                REQUIRE(ultimate_allows_the_right_cells(&board, position, boards));
            else
                REQUIRE((count_winning_cells(&board) >= 9) == (by_lines != '='));
            counted_ends[board.outcome] += by_lines == '=';
        }
    }
    CHECK(counted_ends[OUTCOME_FIRST_WINS] && counted_ends[OUTCOME_SECOND_WINS] &&
          counted_ends[OUTCOME_TIE]);
}

SUITE(TEST(positions_are_written_from_the_top_left), TEST(refusals_name_their_cause),
      TEST(small_boards_show_their_moves_in_the_cells), TEST(connect4_numbers_its_columns),
      TEST(ultimate_shows_won_boards_and_where_to_play),
      TEST(connect4_ends_as_a_scan_of_the_grid_says),
      TEST(ultimate_plays_and_ends_as_a_scan_of_the_grid_says))
