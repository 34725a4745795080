#include "ai/connect4/engine.h"

#include "ai/endgame.h"
#include "ai/engines.h"
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#define SMALL_TABLE_BITS 16

static Evaluation solve(C4Search *search, const Board *board)
{
    C4Position position = c4_position_of(board);
    return c4_solve(search, &position, NULL);
}

static Evaluation solve_after(const char *moves)
{
    g_autoptr(C4Search) search = c4_search_new(20);
    Board board = board_after("connect4", moves);
    return solve(search, &board);
}

/* Neither side overlooks a win or allows one, so that the position is not a trivial one. */
static Board careful_board(int n_moves, Rng *rng)
{
    Board board = board_after("connect4", "");
    while (board.n_moves < n_moves) {
        C4Position position = c4_position_of(&board);
        Move move = rng_below(rng, C4_COLUMNS);
        if (!c4_safe_moves(&position))
            board = board_rewound(&board, 0);
        else if (c4_safe_moves(&position) & c4_column(move))
            board_play(&board, move);
    }
    return board;
}

/* By the search for any game, which knows nothing of threats or pairs. */
static Value plain_value(Endgame *endgame, const Board *board, Seat seat)
{
    guint64 positions = G_MAXUINT64;
    return value_of_outcome(endgame_solve(endgame, board, &positions, &(StopCheck){0}), seat);
}

static void published_values_are_found(void)
{
    CHECK_INT(solve_after("2416615552").value, VALUE_WIN);
    CHECK_INT(solve_after("54676552255627").value, VALUE_WIN);
    CHECK_INT(solve_after("75734233473735").value, VALUE_TIE);
    CHECK_INT(solve_after("21113141657234567765432765432234567765432").value, VALUE_WIN);
}

static void only_the_centre_wins_from_the_start(void)
{
    CHECK_INT(solve_after("").value, VALUE_WIN);
    CHECK_INT(solve_after("").best, 3);
    static const Value for_second[] = {VALUE_WIN, VALUE_WIN, VALUE_TIE, VALUE_LOSS,
                                       VALUE_TIE, VALUE_WIN, VALUE_WIN};
    for (int column = 0; column < C4_COLUMNS; column++)
        CHECK_INT(solve_after((char[]){(char)('1' + column), 0}).value, for_second[column]);
}

static void values_and_moves_agree_with_a_plain_search(void)
{
    g_autoptr(C4Search) search = c4_search_new(SMALL_TABLE_BITS);
    g_autoptr(Endgame) endgame = endgame_new();
    Rng rng = rng_from_seed(1);
    int seen[VALUE_UNKNOWN + 1] = {0};
    for (int i = 0; i < 1500; i++) {
        Board board = careful_board(24 + i % 18, &rng);
        Seat mover = board_turn(&board);
        Evaluation found = solve(search, &board);
        seen[found.value]++;
        REQUIRE(found.value == plain_value(endgame, &board, mover));
        REQUIRE(!board_refusal(&board, found.best));
        board_play(&board, found.best);
        REQUIRE(found.value == plain_value(endgame, &board, mover));
    }
    CHECK(seen[VALUE_LOSS] > 100 && seen[VALUE_TIE] > 100 && seen[VALUE_WIN] > 100);
}

static void the_book_has_every_early_position(void)
{
    C4Book book = c4_book_built_in();
    Rng rng = rng_from_seed(2);
    for (int i = 0; i < 20000; i++) {
        Board board = careful_board(i % 9, &rng);
        C4Position position = c4_position_of(&board);
        REQUIRE(c4_book_value(&book, &position) != VALUE_UNKNOWN);
    }
    size_t n_in_order = 1;
    for (size_t i = 1; i < book.n_entries; i++)
        n_in_order += book.entries[i - 1] < book.entries[i];
    CHECK_INT(n_in_order, book.n_entries);
}

static void the_book_agrees_with_the_search(void)
{
    g_autoptr(C4Search) search = c4_search_new(20);
    C4Book book = search->book;
    search->book = (C4Book){0};
    Rng rng = rng_from_seed(3);
    for (int i = 0; i < 8; i++) {
        Board board = careful_board(8, &rng);
        C4Position position = c4_position_of(&board);
        CHECK_INT(solve(search, &board).value, c4_book_value(&book, &position));
    }
}

static void the_first_player_beats_the_engine_itself(void)
{
    g_autoptr(C4Search) search = c4_search_new(20);
    Rng rng = rng_from_seed(4);
    Board board = board_after("connect4", "");
    while (board.outcome == OUTCOME_OPEN) {
        C4Position position = c4_position_of(&board);
        Evaluation found = c4_solve(search, &position, &rng);
        REQUIRE(found.value == (board.n_moves % 2 ? VALUE_LOSS : VALUE_WIN));
        board_play(&board, found.best);
    }
    CHECK_INT(board.outcome, OUTCOME_FIRST_WINS);
}

static void the_portable_search_does_the_same_work(void)
{
    g_autoptr(C4Search) fastest = c4_search_new(SMALL_TABLE_BITS);
    g_autoptr(C4Search) portable = c4_search_new(SMALL_TABLE_BITS);
    c4_search_make_portable(portable);
    Rng rng = rng_from_seed(5);
    for (int i = 0; i < 20; i++) {
        Board board = careful_board(14 + i % 2, &rng);
        CHECK_INT(solve(portable, &board).best, solve(fastest, &board).best);
    }
    CHECK_INT(portable->positions, fastest->positions);
}

static void a_stopped_search_claims_nothing_and_spoils_nothing(void)
{
    g_autoptr(C4Search) search = c4_search_new(20);
    Board board = board_after("connect4", "75734233473735");
    int n_stops = 0;
    Evaluation found = {.value = VALUE_UNKNOWN};
    for (; found.value == VALUE_UNKNOWN; n_stops++) {
        c4_search_allow(search, 1000, NULL);
        found = solve(search, &board);
        REQUIRE(!board_refusal(&board, found.best));
    }
    CHECK(n_stops > 2);
    CHECK_INT(found.value, VALUE_TIE);
}

SUITE(TEST(published_values_are_found), TEST(only_the_centre_wins_from_the_start),
      TEST(values_and_moves_agree_with_a_plain_search), TEST(the_book_has_every_early_position),
      TEST(the_book_agrees_with_the_search), TEST(the_first_player_beats_the_engine_itself),
      TEST(the_portable_search_does_the_same_work),
      TEST(a_stopped_search_claims_nothing_and_spoils_nothing))
