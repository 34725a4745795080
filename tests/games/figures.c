/* Counts that others have published, recomputed from our rules. */
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

typedef struct {
    guint64 matches[OUTCOME_OPEN]; /* By outcome. */
    GHashTable *outcomes;          /* Of every position, by its text. */
} Census;

static void walk(const Board *board, Census *census)
{
    char position[GAME_POSITION_SIZE];
    board_write_position(board, position);
    if (!g_hash_table_contains(census->outcomes, position))
        g_hash_table_insert(census->outcomes, g_strdup(position), GINT_TO_POINTER(board->outcome));
    if (board->outcome != OUTCOME_OPEN)
        census->matches[board->outcome]++;
    Move moves[GAME_MAX_MOVES];
    for (int i = board_legal_moves(board, moves); i-- > 0;) {
        Board next = *board;
        board_play(&next, moves[i]);
        walk(&next, census);
    }
}

static Census take_census(const char *game)
{
    Census census = {.outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    Board start = board_after(game, "");
    walk(&start, &census);
    return census;
}

/* The final boards are those of David W. Aha's "Tic-Tac-Toe Endgame" (UCI, 1991). */
static void tictactoe_has_its_known_matches_and_positions(void)
{
    Census census = take_census("tictactoe");
    g_autoptr(GHashTable) outcomes = census.outcomes;
    CHECK_INT(census.matches[OUTCOME_FIRST_WINS], 131184);
    CHECK_INT(census.matches[OUTCOME_SECOND_WINS], 77904);
    CHECK_INT(census.matches[OUTCOME_TIE], 46080);
    CHECK_INT(g_hash_table_size(outcomes), 5478);

    int boards[OUTCOME_OPEN + 1] = {0};
    g_autoptr(GList) values = g_hash_table_get_values(outcomes);
    for (const GList *value = values; value; value = value->next)
        boards[GPOINTER_TO_INT(value->data)]++;
    CHECK_INT(g_hash_table_size(outcomes) - boards[OUTCOME_OPEN], 958);
    CHECK_INT(boards[OUTCOME_FIRST_WINS], 626);
}

static void eight_has_32_matches_and_the_second_seat_can_force_a_win(void)
{
    Census census = take_census("eight");
    g_hash_table_unref(census.outcomes);
    CHECK_INT(census.matches[OUTCOME_FIRST_WINS], 12);
    CHECK_INT(census.matches[OUTCOME_SECOND_WINS], 20);
    CHECK_INT(census.matches[OUTCOME_TIE], 0);
    Board start = board_after("eight", "");
    CHECK_INT(outcome_by_minimax(&start), OUTCOME_SECOND_WINS);
}

/* Adds to the table one board for each position that follows this one. */
static void add_successors(void *position, void *board, void *table)
{
    Move moves[GAME_MAX_MOVES];
    for (int i = board_legal_moves(board, moves); i-- > 0;) {
        Board next = *(Board *)board;
        board_play(&next, moves[i]);
        char text[GAME_POSITION_SIZE];
        board_write_position(&next, text);
        if (!g_hash_table_contains(table, text))
            g_hash_table_insert(table, g_strdup(text), g_memdup2(&next, sizeof next));
    }
}

/* OEIS A212693. */
static void connect4_has_its_known_positions_after_each_move(void)
{
    static const guint expected[] = {7, 49, 238, 1120, 4263, 16422, 54859, 184275};
    Board start = board_after("connect4", "");
    g_autoptr(GHashTable) boards = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(boards, &start, &start);
    for (size_t ply = 0; ply < G_N_ELEMENTS(expected); ply++) {
        g_autoptr(GHashTable) before = boards;
        boards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_foreach(before, add_successors, boards);
        CHECK_INT(g_hash_table_size(boards), expected[ply]);
    }
}

static void connect4_won_with_the_last_cell_is_no_tie(void)
{
    Board board = board_after("connect4", "211131416572345677654327654322345677654321");
    CHECK_INT(board.n_moves, 42);
    CHECK_INT(board.outcome, OUTCOME_SECOND_WINS);
}

static void count_sequences(const GameRules *rules, const GameState *state, guint64 *counts,
                            int n_counts)
{
    Move moves[GAME_MAX_MOVES];
    int n_moves = rules->legal_moves(state, moves);
    counts[0] += n_moves;
    for (int i = 0; n_counts > 1 && i < n_moves; i++) {
        GameState next = *state;
        if (rules->apply(&next, moves[i]) == OUTCOME_OPEN)
            count_sequences(rules, &next, counts + 1, n_counts - 1);
    }
}

static void ultimate_has_its_known_move_sequences(void)
{
    static const guint64 expected[] = {81, 720, 6336, 55080, 473256, 4020960, 33782544};
    guint64 counts[G_N_ELEMENTS(expected)] = {0};
    Board start = board_after("ultimate", "");
    count_sequences(start.rules, &start.state, counts, G_N_ELEMENTS(counts));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        CHECK_INT(counts[i], expected[i]);
}

SUITE(TEST(tictactoe_has_its_known_matches_and_positions),
      TEST(eight_has_32_matches_and_the_second_seat_can_force_a_win),
      TEST(connect4_has_its_known_positions_after_each_move),
      TEST(connect4_won_with_the_last_cell_is_no_tie), TEST(ultimate_has_its_known_move_sequences))
