/* Gomoku's engine, judged by the rules and by the generic exact search. */
#include "ai/gomoku/engine.h"

#include "ai/endgame.h"
#include "ai/engines.h"
#include "ai/gomoku/position.h"
#include "ai/gomoku/search.h"
#include "ai/strategy.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <string.h>

static Evaluation evaluate(void *state, const Board *board, guint64 effort)
{
    Rng rng = rng_from_seed(board->n_moves);
    Evaluation found = gomoku_engine.search(state, board, effort, &rng, &(StopCheck){0});
    CHECK_STR(board_refusal(board, found.best), NULL);
    return found;
}

static Board after(const Board *board, Move move)
{
    Board next = *board;
    board_play(&next, move);
    return next;
}

static gboolean can_win(const Board *board)
{
    return board->outcome == OUTCOME_OPEN && board->rules->can_win_at_once(&board->state);
}

/* Random stones, none of which makes a four. It ends early if no such move is left. */
static Board quiet_board(int n_stones, Rng *rng)
{
    Board board = board_after("gomoku", "");
    for (int failures = 0; board.n_moves < n_stones && failures < 30; failures++) {
        Board next = board;
        board_play_at_random(&next, rng);
        /* The reply might block the four, but not both of two replies. */
        Move replies[GAME_MAX_MOVES];
        int n_replies = board_legal_moves(&next, replies);
        Board one = after(&next, replies[0]);
        Board other = after(&next, replies[n_replies - 1]);
        if (!can_win(&one) && !can_win(&other)) {
            board = next;
            failures = 0;
        }
    }
    return board;
}

static void the_cells_that_make_five_are_those_that_win_by_the_rules(void)
{
    g_autofree GomokuSearch *search = gomoku_engine.new_state();
    const PatternTables *tables = gomoku_search_tables(search);
    Rng rng = rng_from_seed(1);
    int n_fives = 0;
    for (int i = 0; i < 300; i++) {
        Board board = board_near_end(board_after("gomoku", "").rules, 1 + i % 4, &rng);
        GomokuPosition position;
        position_from_board(&position, tables, &board);
        Seat mover = board_turn(&board);
        int count = 0;
        for (int cell = 0; cell < N_CELLS; cell++) {
            gboolean wins = !board_refusal(&board, cell) &&
                            after(&board, cell).outcome == outcome_won_by(mover);
            REQUIRE((position.threats[mover][cell] == THREAT_FIVE) == wins);
            count += wins;
        }
        CHECK_INT(position_count(&position, mover, THREAT_FIVE), count);
        n_fives += count;
    }
    CHECK(n_fives > 100);
}

static void check_defences(const char *moves, const char *expected)
{
    g_autofree GomokuSearch *search = gomoku_engine.new_state();
    Board board = board_after("gomoku", moves);
    GomokuPosition position;
    position_from_board(&position, gomoku_search_tables(search), &board);
    Move cells[N_CELLS];
    int count = position_defences(&position, gomoku_search_tables(search), cells);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int cell = 0; cell < N_CELLS; cell++) {
        if (memchr(cells, cell, count))
            g_string_append_printf(names, " %s", board.rules->move_names[cell]);
    }
    CHECK_STR(names->str, expected);
}

static void a_three_is_answered_at_its_ends_in_its_gap_or_by_a_four(void)
{
    check_defences("g8 a1 h8 o1 i8", " f8 j8");
    check_defences("g8 a1 h8 o1 j8", " f8 i8 k8");
    check_defences("g8 e8 h8 o1 i8", " f8 j8 k8");
    check_defences("g8 a1 h8 b1 o15 c1 i8", " d1 e1 f8 j8");
}

static void what_it_proves_is_what_the_exact_search_finds(void)
{
    g_autofree GomokuSearch *search = gomoku_engine.new_state();
    g_autoptr(Endgame) endgame = endgame_new();
    Rng rng = rng_from_seed(2);
    int seen[VALUE_UNKNOWN + 1] = {0};
    for (int i = 0; i < 150; i++) {
        Board board = quiet_board(N_CELLS - 14, &rng);
        if (board.n_moves < N_CELLS - 14)
            continue;
        /* Every value is checked as it stands, and after the move that is said to keep it. */
        while (board.outcome == OUTCOME_OPEN) {
            Evaluation found = evaluate(search, &board, 3000);
            seen[found.value]++;
            Board next = after(&board, found.best);
            for (int j = 0; j < 2 && found.value != VALUE_UNKNOWN; j++) {
                guint64 positions = G_MAXUINT32;
                Outcome truth =
                    endgame_solve(endgame, j ? &next : &board, &positions, &(StopCheck){0});
                REQUIRE(found.value == value_of_outcome(truth, board_turn(&board)));
            }
            board_play_at_random(&board, &rng);
        }
    }
    CHECK(seen[VALUE_WIN] > 20 && seen[VALUE_LOSS] > 5 && seen[VALUE_TIE] > 5);
}

static void a_proved_win_holds_against_a_longer_search(void)
{
    g_autofree GomokuSearch *attacker = gomoku_engine.new_state();
    g_autofree GomokuSearch *defender = gomoku_engine.new_state();
    Rng rng = rng_from_seed(3);
    int n_long_proofs = 0;
    for (int i = 0; i < 40; i++) {
        Board board = quiet_board(30 + i, &rng);
        Seat mover = board_turn(&board);
        int start = board.n_moves;
        if (evaluate(attacker, &board, 5000).value != VALUE_WIN)
            continue;
        while (board.outcome == OUTCOME_OPEN) {
            gboolean attacks = board_turn(&board) == mover;
            Evaluation found = evaluate(attacks ? attacker : defender, &board, 50000);
            CHECK(found.value == VALUE_UNKNOWN ||
                  found.value == (attacks ? VALUE_WIN : VALUE_LOSS));
            board_play(&board, found.best);
        }
        CHECK_INT(board.outcome, outcome_won_by(mover));
        n_long_proofs += board.n_moves - start >= 7;
    }
    CHECK(n_long_proofs >= 5);
}

static void its_score_follows_the_position(void)
{
    g_autofree GomokuSearch *search = gomoku_engine.new_state();
    Board board = board_after("gomoku", "");
    CHECK_STR(board.rules->move_names[evaluate(search, &board, 1000).best], "h8");
    board = board_after("gomoku", "h8 a1 h9");
    Evaluation behind = evaluate(search, &board, 5000);
    CHECK(behind.value == VALUE_UNKNOWN && behind.score > 0 && behind.score < 0.25);
    board = board_after("gomoku", "a1 h8 o1");
    CHECK(evaluate(search, &board, 5000).score > 0.75);
}

static gboolean stop_now(void *data)
{
    return TRUE;
}

static void with_no_time_it_still_beats_easy(void)
{
    g_autoptr(Searcher) best = searcher_new((Strategy){.level = LEVEL_BEST});
    g_autoptr(Searcher) easy = searcher_new((Strategy){.level = LEVEL_EASY});
    for (guint64 i = 0; i < 10; i++) {
        Board board = board_after("gomoku", "");
        while (board.outcome == OUTCOME_OPEN) {
            Searcher *mover = board_turn(&board) == i % 2 ? best : easy;
            Move move = searcher_choose(mover, &board, i * N_CELLS + board.n_moves, stop_now, NULL);
            REQUIRE(!board_refusal(&board, move));
            board_play(&board, move);
        }
        CHECK_INT(board.outcome, outcome_won_by(i % 2));
        CHECK(board.n_moves < 30);
    }
}

SUITE(TEST(the_cells_that_make_five_are_those_that_win_by_the_rules),
      TEST(a_three_is_answered_at_its_ends_in_its_gap_or_by_a_four),
      TEST(what_it_proves_is_what_the_exact_search_finds),
      TEST(a_proved_win_holds_against_a_longer_search), TEST(its_score_follows_the_position),
      TEST(with_no_time_it_still_beats_easy))
