/* Ultimate's own engine: its rules, its network, its proofs, and the training of its weights. */
#include "ai/endgame.h"
#include "ai/engines.h"
#include "ai/ultimate/engine.h"
#include "ai/ultimate/evaluator.h"
#include "tests/games/boards.h"
#include "tests/support/check.h"
#include "tools/train/ultimate/learner.h"

#include <math.h>
#include <string.h>

#define TABLE_BITS 12

static Network *new_network(void)
{
    Network *network = g_aligned_alloc0(1, sizeof *network, _Alignof(Network));
    ultimate_load_network(network);
    return network;
}

static Evaluation evaluate(void *state, const Board *board, guint64 effort, Rng *rng)
{
    return ultimate_engine.search(state, board, effort, rng, &(StopCheck){0});
}

static void it_knows_the_rules_of_the_game(void)
{
    Rng rng = rng_from_seed(1);
    int endings[OUTCOME_OPEN] = {0};
    for (int match = 0; match < 500; match++) {
        Board board = board_after("ultimate", "");
        Position position = position_start();
        while (board.outcome == OUTCOME_OPEN) {
            Move moves[GAME_MAX_MOVES], own_moves[N_CELLS];
            int n_moves = board_legal_moves(&board, moves);
            REQUIRE(position_moves(&position, own_moves) == n_moves);
            REQUIRE(memcmp(moves, own_moves, n_moves) == 0);
            Move move = moves[rng_below(&rng, n_moves)];
            board_play(&board, move);
            REQUIRE(position_play(&position, move) == board.outcome);
        }
        endings[board.outcome]++;
    }
    CHECK(endings[OUTCOME_FIRST_WINS] && endings[OUTCOME_SECOND_WINS] && endings[OUTCOME_TIE]);
}

/* One evaluator follows the moves with the fastest kernels. The other starts anew each time with
 * the portable ones. */
static void compare_estimates(const Network *network, Rng *rng)
{
    Evaluator *both = g_aligned_alloc0(2, sizeof *both, _Alignof(Evaluator));
    both[0].network = both[1].network = network;
    both[0].kernels = ultimate_fastest_kernels();
    both[1].kernels = &ultimate_portable_kernels;
    int n_different = 0;
    for (int match = 0; match < 40; match++) {
        Position position = position_start();
        Sums followed, fresh;
        evaluator_start(&both[0], &position, &followed);
        for (;;) {
            Move moves[N_CELLS] = {0};
            Move move = moves[rng_below(rng, position_moves(&position, moves))];
            Step step = position_step(&position, move);
            if (step.outcome != OUTCOME_OPEN)
                break;
            evaluator_start(&both[1], &position, &fresh);
            Estimate fast = evaluator_estimate(&both[0], &position, &followed, move / NINE, &step);
            Estimate plain = evaluator_estimate(&both[1], &position, &fresh, move / NINE, &step);
            n_different += fast.score != plain.score || fast.error != plain.error;
            Position before = position;
            position_play(&position, move);
            evaluator_advance(&both[0], &before, &position, move / NINE, &followed, &followed);
        }
    }
    CHECK_INT(n_different, 0);
    g_aligned_free(both);
}

static void vector_and_portable_kernels_give_the_same_estimates(void)
{
    Rng rng = rng_from_seed(2);
    Network *network = new_network();
    compare_estimates(network, &rng);

    /* The largest weights allowed make the sums wrap and every layer clip. */
    int16_t *weights = (int16_t *)network;
    for (size_t i = 0; i < sizeof *network / sizeof *weights; i++) {
        int most = MAX_WEIGHT * (i < N_INPUTS * N_SUMS ? SUM_ONE : WEIGHT_ONE);
        weights[i] = (int)rng_below(&rng, 2 * most + 1) - most;
    }
    compare_estimates(network, &rng);
    g_aligned_free(network);
}

static void vector_and_portable_kernels_play_the_same_match(void)
{
    Network *network = new_network();
    UltimateSearch *fast = ultimate_search_new(network, ultimate_fastest_kernels(), TABLE_BITS);
    UltimateSearch *plain = ultimate_search_new(network, &ultimate_portable_kernels, TABLE_BITS);
    Position position = position_start();
    Evaluation found;
    do {
        found = ultimate_search(fast, &position, 300, &(StopCheck){0});
        Evaluation again = ultimate_search(plain, &position, 300, &(StopCheck){0});
        CHECK(found.best == again.best && found.value == again.value && found.score == again.score);
    } while (position_play(&position, found.best) == OUTCOME_OPEN);
    ultimate_search_free(fast);
    ultimate_search_free(plain);
    g_aligned_free(network);
}

/* By the generic exact search, which shares nothing with the engine. */
static Value true_value(Endgame *endgame, const Board *board, Seat seat)
{
    guint64 positions = 100000;
    Outcome outcome = board->outcome;
    if (outcome == OUTCOME_OPEN)
        outcome = endgame_solve(endgame, board, &positions, &(StopCheck){0});
    return value_of_outcome(outcome, seat);
}

static void what_it_proves_is_true_and_its_move_keeps_that(void)
{
    void *state = ultimate_engine.new_state();
    g_autoptr(Endgame) endgame = endgame_new();
    Rng rng = rng_from_seed(3);
    int checked[VALUE_UNKNOWN] = {0};
    for (int match = 0; match < 60; match++) {
        Board board = board_after("ultimate", "");
        while (board.outcome == OUTCOME_OPEN) {
            if (board.n_moves < 4)
                board_play_at_random(&board, &rng);
            Seat seat = board_turn(&board);
            Board before = board;
            /* Searches that are cut short must leave nothing false behind. */
            Evaluation found = evaluate(state, &board, 1 + rng_below(&rng, 1500), &rng);
            REQUIRE(!board_refusal(&board, found.best));
            board_play(&board, found.best);
            if (found.value == VALUE_UNKNOWN || true_value(endgame, &before, seat) == VALUE_UNKNOWN)
                continue;
            CHECK_INT(found.value, true_value(endgame, &before, seat));
            CHECK(found.score == value_score(found.value));
            Value after = true_value(endgame, &board, seat);
            CHECK(after == found.value || after == VALUE_UNKNOWN);
            checked[found.value]++;
        }
    }
    CHECK(checked[VALUE_WIN] > 20 && checked[VALUE_LOSS] > 20 && checked[VALUE_TIE] > 5);
    ultimate_engine.free_state(state);
}

static gboolean stop_at_once(void *data)
{
    return TRUE;
}

static void a_search_that_is_stopped_at_once_has_a_legal_move(void)
{
    void *state = ultimate_engine.new_state();
    Rng rng = rng_from_seed(4);
    Board board = board_after("ultimate", "");
    while (board.outcome == OUTCOME_OPEN) {
        StopCheck stop = {.ask = stop_at_once};
        Evaluation found = ultimate_engine.search(state, &board, G_MAXUINT64, &rng, &stop);
        CHECK(!board_refusal(&board, found.best));
        CHECK(found.score >= 0 && found.score <= 1);
        board_play_at_random(&board, &rng);
    }
    ultimate_engine.free_state(state);
}

static void a_glance_beats_the_generic_search(void)
{
    const Engine *engines[] = {engine_for(board_after("ultimate", "").rules), &generic_engine};
    void *states[] = {engines[0]->new_state(), engines[1]->new_state()};
    Rng rng = rng_from_seed(5);
    int wins = 0;
    for (int match = 0; match < 10; match++) {
        Board board = board_after("ultimate", "");
        while (board.outcome == OUTCOME_OPEN) {
            int who = (board.n_moves + match) % 2;
            StopCheck never = {0};
            board_play(&board, engines[who]->search(states[who], &board, 500, &rng, &never).best);
        }
        wins += board.outcome == outcome_won_by(seat_at_ply(match));
    }
    CHECK(wins >= 9);
    engines[0]->free_state(states[0]);
    engines[1]->free_state(states[1]);
}

/* The mean squared error of the chances that the engine's own arithmetic gives the samples. */
static double error_of(const Network *network, const GArray *samples)
{
    static const Row nothing;
    Evaluator *evaluator = g_aligned_alloc0(1, sizeof *evaluator, _Alignof(Evaluator));
    evaluator->network = network;
    evaluator->kernels = ultimate_fastest_kernels();
    double total = 0;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        Position position = position_start();
        for (int board = 0; board < NINE; board++)
            for (int cell = 0, rest = sample->patterns[board]; cell < NINE; cell++, rest /= 3)
                if (rest % 3)
                    position.marks[rest % 3 - 1][board] |= 1U << cell;
        Sums sums;
        evaluator_start(evaluator, &position, &sums);
        const Row *forced = &network->inputs[INPUT_ANY_BOARD];
        if (sample->forced != ANY_BOARD)
            forced =
                evaluator_row(evaluator, NINE + sample->forced, position.marks[0][sample->forced],
                              position.marks[1][sample->forced]);
        Estimate estimate =
            evaluator->kernels->estimate(network, &sums.by_seat[0], &nothing, &nothing, forced);
        double chance = 1 / (1 + exp(-(double)estimate.score / SCORE_ONE));
        total += pow(chance - (double)sample->target / G_MAXUINT16, 2);
    }
    g_aligned_free(evaluator);
    return total / samples->len;
}

static void training_fits_new_weights_to_matches_of_self_play(void)
{
    Rng rng = rng_from_seed(6);
    Network *network = new_network();
    UltimateSearch *search = ultimate_search_new(network, ultimate_fastest_kernels(), TABLE_BITS);
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (int match = 0; match < 4; match++)
        self_play(search, 100, &rng, samples);
    ultimate_search_free(search);

    Learner *learner = learner_new(&rng);
    learner_round_weights(learner, network);
    double before = error_of(network, samples);
    for (int step = 0; step < 15; step++)
        learner_step(learner, (const Sample *)samples->data, samples->len, 0.004F, &rng);
    learner_round_weights(learner, network);
    CHECK(error_of(network, samples) < before / 2);
    g_aligned_free(learner);
    g_aligned_free(network);
}

SUITE(TEST(it_knows_the_rules_of_the_game),
      TEST(vector_and_portable_kernels_give_the_same_estimates),
      TEST(vector_and_portable_kernels_play_the_same_match),
      TEST(what_it_proves_is_true_and_its_move_keeps_that),
      TEST(a_search_that_is_stopped_at_once_has_a_legal_move),
      TEST(a_glance_beats_the_generic_search),
      TEST(training_fits_new_weights_to_matches_of_self_play))
