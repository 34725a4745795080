/* The tree search, the exact search, and the strategies made of them. */
#include "ai/endgame.h"
#include "ai/engines.h"
#include "ai/mcts.h"
#include "ai/strategy.h"
#include "games/registry.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"

#include <string.h>

#define ENDINGS_PER_GAME 40
#define ROOMY_TREE_BYTES (8 << 20)

/* With hundreds of moves to choose from, no ending is small and a small search sees nothing. */
static gboolean is_wide(const GameRules *rules)
{
    return rules->n_move_names > 100;
}

/* An open board with so little left to play that plain minimax can judge it. */
static Board small_ending(size_t index, Rng *rng)
{
    const GameRules *rules = games_at(index % games_count());
    if (is_wide(rules))
        rules = &tictactoe_rules;
    Board board;
    do {
        board = board_near_end(rules, 6, rng);
    } while (!rules->is_solved && board.n_moves < rules->max_moves * 7 / 10);
    return board;
}

static Outcome outcome_after(const Board *board, Move move)
{
    Board next = *board;
    board_play(&next, move);
    return outcome_by_minimax(&next);
}

static Outcome solve(Endgame *endgame, const Board *board, guint64 positions)
{
    StopCheck never = {0};
    return endgame_solve(endgame, board, &positions, &never);
}

static void exact_search_agrees_with_minimax(void)
{
    g_autoptr(Endgame) endgame = endgame_new();
    Rng rng = rng_from_seed(1);
    int seen[OUTCOME_OPEN + 1] = {0};
    for (size_t i = 0; i < games_count() * ENDINGS_PER_GAME; i++) {
        Board board = small_ending(i, &rng);
        solve(endgame, &board, 1 + i % 20); /* An attempt cut short must leave nothing false. */
        Outcome outcome = solve(endgame, &board, G_MAXUINT32);
        CHECK_INT(outcome, outcome_by_minimax(&board));
        seen[outcome]++;
    }
    CHECK(seen[OUTCOME_FIRST_WINS] && seen[OUTCOME_SECOND_WINS] && seen[OUTCOME_TIE]);
}

static void exact_search_admits_that_it_ran_out_and_resumes(void)
{
    g_autoptr(Endgame) endgame = endgame_new();
    Board start = board_after("tictactoe", "");
    int attempts = 1;
    while (attempts < 1000 && solve(endgame, &start, 200) == OUTCOME_OPEN)
        attempts++;
    CHECK(attempts > 1 && attempts < 1000);
    CHECK_INT(solve(endgame, &start, 200), OUTCOME_TIE);
}

static void the_tree_proves_what_minimax_finds_and_plays_it(void)
{
    g_autoptr(Mcts) tree = mcts_new(ROOMY_TREE_BYTES);
    Rng rng = rng_from_seed(2);
    for (size_t i = 0; i < games_count() * ENDINGS_PER_GAME; i++) {
        Board board = small_ending(i, &rng);
        mcts_set_root(tree, &board, &rng);
        mcts_run(tree, 30000, &rng);
        Outcome truth = outcome_by_minimax(&board);
        /* A proved tie draws visits away from the worse moves, whose proofs may never finish. */
        if (truth != OUTCOME_TIE || mcts_proof(tree) != OUTCOME_OPEN)
            CHECK_INT(mcts_proof(tree), truth);
        CHECK_INT(outcome_after(&board, mcts_best_move(tree)), truth);
    }
}

static void the_tree_is_kept_only_for_a_board_that_continues_it(void)
{
    g_autoptr(Mcts) tree = mcts_new(ROOMY_TREE_BYTES);
    Rng rng = rng_from_seed(3);
    static const struct {
        const char *game, *moves;
        gboolean is_kept;
    } steps[] = {
        {"connect4", "", FALSE},    {"connect4", "44", TRUE},
        {"connect4", "44", TRUE},   {"connect4", "4343", FALSE},
        {"connect4", "434", FALSE}, {"tictactoe", "", FALSE},
        {"connect4", "1", FALSE},   {"connect4", "1177117722662266", FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Board board = board_after(steps[i].game, steps[i].moves);
        mcts_set_root(tree, &board, &rng);
        CHECK_INT(mcts_visits(tree) > 0, steps[i].is_kept);
        mcts_run(tree, 2000, &rng);
    }
}

static void a_full_tree_goes_on_searching_within_its_cap(void)
{
    const size_t cap = 40000;
    g_autoptr(Mcts) tree = mcts_new(cap);
    Rng rng = rng_from_seed(4);
    Board board = board_after("connect4", "");
    for (int i = 0; i < 2; i++) {
        mcts_set_root(tree, &board, &rng);
        mcts_run(tree, 30000, &rng);
    }
    CHECK_INT(mcts_visits(tree), 60000);
    CHECK(mcts_bytes(tree) > cap / 2 && mcts_bytes(tree) <= cap);
    CHECK_STR(board.rules->move_names[mcts_best_move(tree)], "4");
}

static void a_proof_from_outside_is_not_trusted_to_name_the_next_move(void)
{
    g_autoptr(Mcts) tree = mcts_new(ROOMY_TREE_BYTES);
    Rng rng = rng_from_seed(5);
    Board board = board_after("connect4", "");
    mcts_set_root(tree, &board, &rng);
    mcts_run(tree, 1000, &rng);
    mcts_prove_move(tree, 3, OUTCOME_FIRST_WINS);
    CHECK_INT(mcts_proof(tree), OUTCOME_FIRST_WINS);
    board_play(&board, 3);
    mcts_set_root(tree, &board, &rng);
    CHECK_INT(mcts_proof(tree), OUTCOME_OPEN);
}

static Board play(const GameRules *rules, Searcher *first, Searcher *second, guint64 seed)
{
    Board board = board_start(rules);
    Rng rng = rng_from_seed(seed);
    while (board.outcome == OUTCOME_OPEN) {
        Searcher *mover = board_turn(&board) == SEAT_FIRST ? first : second;
        Move move = searcher_choose(mover, &board, rng_next(&rng), NULL, NULL);
        CHECK_STR(board_refusal(&board, move), NULL);
        board_play(&board, move);
    }
    return board;
}

static void a_seed_repeats_a_match_whatever_was_played_before(void)
{
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.simulations = 300});
    Board matches[3];
    for (int i = 0; i < 3; i++) {
        searcher_forget(searcher);
        matches[i] = play(games_find("ultimate"), searcher, searcher, i % 2);
    }
    CHECK(memcmp(matches[0].moves, matches[2].moves, GAME_MAX_MOVES) == 0);
    CHECK(memcmp(matches[0].moves, matches[1].moves, GAME_MAX_MOVES) != 0);
}

static void one_simulation_still_plays_legally_in_every_game(void)
{
    g_autoptr(Searcher) searcher = searcher_new((Strategy){.simulations = 1});
    for (size_t i = 0; i < games_count() * 10; i++)
        play(games_at(i % games_count()), searcher, searcher, i);
}

static void a_small_search_beats_easy_in_the_unsolved_games(void)
{
    g_autoptr(Searcher) search = searcher_new((Strategy){.simulations = 1500});
    g_autoptr(Searcher) easy = searcher_new((Strategy){.level = LEVEL_EASY});
    for (size_t i = 0; i < games_count(); i++) {
        if (games_at(i)->is_solved || is_wide(games_at(i)))
            continue;
        int wins = 0;
        for (int seed = 0; seed < 10; seed++) {
            wins += play(games_at(i), search, easy, seed).outcome == OUTCOME_FIRST_WINS;
            wins += play(games_at(i), easy, search, seed).outcome == OUTCOME_SECOND_WINS;
        }
        CHECK(wins >= 19);
    }
}

static gboolean count_down(void *calls_left)
{
    return --*(int *)calls_left <= 0;
}

static Evaluation search_generically(const Board *board, int *calls_left)
{
    void *state = generic_engine.new_state();
    Rng rng = rng_from_seed(1);
    StopCheck stop = {.ask = count_down, .data = calls_left};
    Evaluation found = generic_engine.search(state, board, G_MAXUINT32, &rng, &stop);
    generic_engine.free_state(state);
    CHECK_STR(board_refusal(board, found.best), NULL);
    return found;
}

/* Far too deep for the tree to prove in as many calls as it is given here. */
static void best_proves_deep_endings_and_plays_them_perfectly(void)
{
    g_autoptr(Searcher) quick = searcher_new((Strategy){.simulations = 300});
    g_autoptr(Endgame) judge = endgame_new();
    for (int seed = 0, judged = 0; judged < 6; seed++) {
        Board match = play(games_find("connect4"), quick, quick, seed);
        if (match.n_moves < 34)
            continue;
        judged++;
        Board board = board_rewound(&match, 22);
        Outcome truth = solve(judge, &board, G_MAXUINT32);
        int calls_left = 500;
        Evaluation found = search_generically(&board, &calls_left);
        CHECK(calls_left > 0);
        CHECK(found.value == VALUE_UNKNOWN || found.value == value_of_outcome(truth, SEAT_FIRST));
        board_play(&board, found.best);
        CHECK_INT(solve(judge, &board, G_MAXUINT32), truth);
    }
}

static void a_search_stops_when_told_in_either_phase(void)
{
    Board board = board_after("connect4", "4444443333355551");
    for (int calls = 1; calls <= 60; calls += 7) {
        int calls_left = calls;
        search_generically(&board, &calls_left);
        CHECK_INT(calls_left, 0);
    }
}

static void best_spends_no_time_on_a_forced_move(void)
{
    Board board = board_after("connect4", "12121");
    int calls_left = 3;
    CHECK_INT(search_generically(&board, &calls_left).best, 0);
    CHECK(calls_left > 0);
}

SUITE(TEST(exact_search_agrees_with_minimax), TEST(exact_search_admits_that_it_ran_out_and_resumes),
      TEST(the_tree_proves_what_minimax_finds_and_plays_it),
      TEST(the_tree_is_kept_only_for_a_board_that_continues_it),
      TEST(a_full_tree_goes_on_searching_within_its_cap),
      TEST(a_proof_from_outside_is_not_trusted_to_name_the_next_move),
      TEST(a_seed_repeats_a_match_whatever_was_played_before),
      TEST(one_simulation_still_plays_legally_in_every_game),
      TEST(a_small_search_beats_easy_in_the_unsolved_games),
      TEST(best_proves_deep_endings_and_plays_them_perfectly),
      TEST(a_search_stops_when_told_in_either_phase), TEST(best_spends_no_time_on_a_forced_move))
