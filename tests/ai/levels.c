/* The house's levels where they answer at once, and the names of strategies. */
#include "ai/engines.h"
#include "ai/instant.h"
#include "ai/strategy.h"
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#define DRAWS 200

/* The distinct moves that a level makes in many tries, in rising order. */
static int gather_choices(Level level, const Board *board, Solver *solver, Move *moves)
{
    gboolean chosen[GAME_MAX_MOVES] = {0};
    Rng rng = rng_from_seed(1);
    for (int i = 0; i < DRAWS; i++)
        chosen[instant_move(level, board, solver, &rng)] = TRUE;
    int count = 0;
    for (int move = 0; move < GAME_MAX_MOVES; move++) {
        if (chosen[move])
            moves[count++] = move;
    }
    return count;
}

static void check_choices(Level level, const char *game, const char *moves, const char *expected)
{
    g_autoptr(Solver) solver = solver_new();
    Board board = board_after(game, moves);
    Move chosen[GAME_MAX_MOVES];
    int n_chosen = gather_choices(level, &board, solver, chosen);
    g_autoptr(GString) names = g_string_new("");
    for (int i = 0; i < n_chosen; i++)
        g_string_append(names, board.rules->move_names[chosen[i]]);
    CHECK_STR(names->str, expected);
}

/* Every move of the opponent against every move that the house might choose. */
static void walk(const Board *board, Seat house, Solver *solver, int ends[OUTCOME_OPEN])
{
    if (board->outcome != OUTCOME_OPEN) {
        ends[board->outcome]++;
        return;
    }
    Move moves[GAME_MAX_MOVES];
    int n_moves = board_turn(board) == house ? gather_choices(LEVEL_BEST, board, solver, moves)
                                             : board_legal_moves(board, moves);
    for (int i = 0; i < n_moves; i++) {
        Board next = *board;
        board_play(&next, moves[i]);
        walk(&next, house, solver, ends);
    }
}

static void best_never_loses_tictactoe_in_either_seat(void)
{
    g_autoptr(Solver) solver = solver_new();
    Board start = board_after("tictactoe", "");
    for (Seat house = SEAT_FIRST; house <= SEAT_SECOND; house++) {
        int ends[OUTCOME_OPEN] = {0};
        walk(&start, house, solver, ends);
        CHECK_INT(ends[outcome_won_by(seat_other(house))], 0);
        CHECK(ends[outcome_won_by(house)] > 0 && ends[OUTCOME_TIE] > 0);
    }
}

static void best_always_wins_eight_from_the_second_seat(void)
{
    g_autoptr(Solver) solver = solver_new();
    Board start = board_after("eight", "");
    int ends[OUTCOME_OPEN] = {0};
    walk(&start, SEAT_SECOND, solver, ends);
    CHECK_INT(ends[OUTCOME_FIRST_WINS] + ends[OUTCOME_TIE], 0);
    CHECK(ends[OUTCOME_SECOND_WINS] >= 3);
}

static void best_varies_among_equal_moves(void)
{
    check_choices(LEVEL_BEST, "tictactoe", "", "123456789");
    check_choices(LEVEL_BEST, "tictactoe", "5", "1379");
    check_choices(LEVEL_BEST, "tictactoe", "1", "5");
}

static void best_wins_soonest_and_loses_latest(void)
{
    check_choices(LEVEL_BEST, "tictactoe", "1 4 2 8", "3");
    check_choices(LEVEL_BEST, "tictactoe", "1 2 5", "9");
}

static void easy_wins_before_it_blocks(void)
{
    check_choices(LEVEL_EASY, "tictactoe", "1 4 2 5", "3");
    check_choices(LEVEL_EASY, "connect4", "121212", "1");
    check_choices(LEVEL_EASY, "eight", "3 2", "3");
}

static void easy_blocks_and_otherwise_plays_anything(void)
{
    check_choices(LEVEL_EASY, "tictactoe", "1 5 2", "3");
    check_choices(LEVEL_EASY, "connect4", "12121", "1");
    check_choices(LEVEL_EASY, "tictactoe", "1", "23456789");
}

static void random_plays_every_legal_move_and_no_other(void)
{
    check_choices(LEVEL_RANDOM, "tictactoe", "1 4 2 5", "36789");
    check_choices(LEVEL_RANDOM, "eight", "2", "13");
}

static void strategies_are_read_without_case(void)
{
    Strategy strategy;
    CHECK(strategy_parse("Easy", &strategy, NULL));
    CHECK_INT(strategy.level, LEVEL_EASY);
    CHECK_INT(strategy.simulations, 0);
    CHECK(strategy_parse("MCTS:010", &strategy, NULL));
    CHECK_INT(strategy.simulations, 10);
}

static void bad_strategies_are_explained(void)
{
    static const char *const cases[][2] = {
        {"hard", "\"hard\" is not a strategy"},
        {"mcts", "mcts:SIMULATIONS"},
        {"mcts:", "the simulations of"},
        {"mcts:0", "the simulations of \"mcts:0\""},
        {"mcts:-5", "the simulations of"},
        {"mcts:1e6", "the simulations of"},
        {"mcts:99999999999999999999", "100000000"},
        {"\033[2J", "\\x1b[2J"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Strategy strategy;
        GError *error = NULL;
        CHECK(!strategy_parse(cases[i][0], &strategy, &error));
        CHECK_ERROR(error, cases[i][1]);
    }
}

static void medium_outscores_easy_in_every_game(void)
{
    Rng rng = rng_from_seed(1);
    for (size_t i = 0; i < games_count(); i++) {
        const GameRules *rules = games_at(i);
        int lead = 0;
        for (int match = 0; match < (rules->is_solved ? 1000 : 30); match++) {
            Seat medium = seat_at_ply(match);
            Board board = board_start(rules);
            while (board.outcome == OUTCOME_OPEN) {
                Level level = board_turn(&board) == medium ? LEVEL_MEDIUM : LEVEL_EASY;
                Move move = instant_move(level, &board, NULL, &rng);
                CHECK_STR(board_refusal(&board, move), NULL);
                board_play(&board, move);
            }
            lead += (int)value_of_outcome(board.outcome, medium) - VALUE_TIE;
        }
        CHECK(lead > (rules->is_solved ? 40 : 10));
    }
}

SUITE(TEST(medium_outscores_easy_in_every_game), TEST(best_never_loses_tictactoe_in_either_seat),
      TEST(best_always_wins_eight_from_the_second_seat), TEST(best_varies_among_equal_moves),
      TEST(best_wins_soonest_and_loses_latest), TEST(easy_wins_before_it_blocks),
      TEST(easy_blocks_and_otherwise_plays_anything),
      TEST(random_plays_every_legal_move_and_no_other), TEST(strategies_are_read_without_case),
      TEST(bad_strategies_are_explained))
