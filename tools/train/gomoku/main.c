/* train-gomoku: learns the engine's weights by self-play, or prints balanced openings. */
#include "ai/gomoku/gomoku.h"
#include "ai/gomoku/search.h"
#include "base/cli.h"
#include "games/registry.h"
#include "tools/train/gomoku/fit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define OPENING_SPREAD 5 /* An opening's stones lie in a square this wide. */
#define TRAINING_BALANCE 0.3
#define OPENING_BALANCE 0.08
#define OPENING_EFFORT 300000
#define STRAY_ONE_IN 12   /* A search mostly weighs positions that a poor move has led to. */
#define LATER_SHARE 0.7F  /* Of a position's target: the rest is its own search's score. */
#define LONGEST_MATCH 120 /* Little is learned from a nearly full board. */
#define REMEMBERED_ROUNDS 4
#define PASSES 4
#define FIRST_RATE 0.01F

typedef struct {
    guint64 rounds;
    guint64 matches;
    guint64 effort;
    guint64 openings;
    guint64 seed;
} TrainSettings;

static const CliOption options[] = {
    {.name = "rounds",
     .value_name = "N",
     .help = "of self-play and fitting (default: 8)",
     .offset = offsetof(TrainSettings, rounds),
     .parse = cli_number,
     .max = 1000},
    {.name = "matches",
     .value_name = "N",
     .help = "in a round (default: 1000)",
     .offset = offsetof(TrainSettings, matches),
     .parse = cli_number,
     .min = 1,
     .max = 100000},
    {.name = "effort",
     .value_name = "N",
     .help = "moves that a search tries (default: 2000)",
     .offset = offsetof(TrainSettings, effort),
     .parse = cli_number,
     .min = 1,
     .max = 100000000},
    {.name = "openings",
     .value_name = "N",
     .help = "instead, print N openings that the built-in engine finds balanced",
     .offset = offsetof(TrainSettings, openings),
     .parse = cli_number,
     .min = 1,
     .max = 10000},
    {.name = "seed",
     .value_name = "N",
     .help = "of all that is random (default: 1)",
     .offset = offsetof(TrainSettings, seed),
     .parse = cli_number},
    {0},
};

static const CliProgram program = {
    .name = "train-gomoku",
    .usage = "[FILE]",
    .summary = "Learns the weights of the Gomoku engine from nothing, and writes them to FILE.",
    .options = options,
    .max_words = 1,
};

static Evaluation evaluate(GomokuSearch *search, const Board *board, guint64 effort, Rng *rng)
{
    return gomoku_search_run(search, board, effort, rng, &(StopCheck){0});
}

/* Three to six stones close together, at least two cells from any edge. */
static Board balanced_opening(GomokuSearch *search, guint64 effort, double balance, Rng *rng)
{
    for (;;) {
        Board board = board_start(games_find("gomoku"));
        guint32 top = 2 + rng_below(rng, SIDE - OPENING_SPREAD - 3);
        guint32 left = 2 + rng_below(rng, SIDE - OPENING_SPREAD - 3);
        for (guint32 n_stones = 3 + rng_below(rng, 4); board.n_moves < n_stones;) {
            guint32 row = top + rng_below(rng, OPENING_SPREAD);
            Move move = (Move)(row * SIDE + left + rng_below(rng, OPENING_SPREAD));
            if (!board_refusal(&board, move))
                board_play(&board, move);
        }
        /* A glance turns most of them down. */
        if (fabs(evaluate(search, &board, effort / 30, rng).score - 0.5) < 2 * balance &&
            fabs(evaluate(search, &board, effort, rng).score - 0.5) < balance)
            return board;
    }
}

/* A cell that makes something for either seat, unless a few tries find none. */
static Move stray_move(const GomokuSearch *search, const Board *board, Move best, Rng *rng)
{
    GomokuPosition position;
    position_from_board(&position, gomoku_search_tables(search), board);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        if (position_count(&position, seat, THREAT_FIVE) ||
            position_count(&position, seat, THREAT_OPEN_FOUR))
            return best;
    }
    for (int i = 0; i < N_CELLS; i++) {
        Move cell = (Move)rng_below(rng, N_CELLS);
        Shape shape = position.shapes[cell][rng_below(rng, 2)];
        if (!position.is_taken[cell] && shape_pattern(shape, i % N_DIRECTIONS) >= PATTERN_WIDE_TWO)
            return cell;
    }
    return best;
}

static void play_match(GomokuSearch *search, guint64 effort, Rng *rng, TrainingMatch *match)
{
    Board *board = &match->board;
    *board = balanced_opening(search, effort, TRAINING_BALANCE, rng);
    match->first_searched = board->n_moves;
    while (board->outcome == OUTCOME_OPEN && board->n_moves < LONGEST_MATCH) {
        Evaluation found = evaluate(search, board, effort, rng);
        match->best[board->n_moves] = found.best;
        match->target[board->n_moves] = (float)found.score;
        gboolean strays = found.value == VALUE_UNKNOWN && rng_below(rng, STRAY_ONE_IN) == 0;
        board_play(board, strays ? stray_move(search, board, found.best, rng) : found.best);
    }
    for (int ply = board->n_moves - 2; ply >= match->first_searched; ply--) {
        if (board->moves[ply] == match->best[ply])
            match->target[ply] += LATER_SHARE * (1 - match->target[ply + 1] - match->target[ply]);
    }
}

static int train(const TrainSettings *settings, const char *path)
{
    Rng rng = rng_from_seed(settings->seed);
    g_autofree GomokuModel *model = model_new();
    g_autofree TrainingMatch *matches = g_new(TrainingMatch, REMEMBERED_ROUNDS * settings->matches);
    GomokuWeights weights;
    for (guint round = 0;; round++) {
        model_write_weights(model, &weights);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents(path, (const char *)&weights, sizeof weights, &error))
            return cli_failure(&program, "%s", error->message);
        if (round == settings->rounds)
            return EXIT_SUCCESS;
        g_autofree GomokuSearch *search = gomoku_search_new(&weights);
        TrainingMatch *fresh = &matches[round % REMEMBERED_ROUNDS * settings->matches];
        for (guint i = 0; i < settings->matches; i++)
            play_match(search, settings->effort, &rng, &fresh[i]);
        guint n_known = MIN(round + 1, REMEMBERED_ROUNDS) * settings->matches;
        FitLoss loss = {0};
        for (int pass = 0; pass < PASSES; pass++)
            loss = model_fit(model, matches, n_known, FIRST_RATE / (float)(1 << pass), &rng);
        fprintf(stderr, "round %u: value loss %.4f, move loss %.4f\n", round + 1, loss.value,
                loss.move);
    }
}

static int print_openings(const TrainSettings *settings)
{
    Rng rng = rng_from_seed(settings->seed);
    GomokuSearch *search = gomoku_engine.new_state();
    for (guint i = 0; i < settings->openings; i++) {
        Board board = balanced_opening(search, OPENING_EFFORT, OPENING_BALANCE, &rng);
        for (int ply = 0; ply < board.n_moves; ply++)
            printf("%s%c", board_move_name(&board, ply), ply + 1 < board.n_moves ? ' ' : '\n');
    }
    gomoku_engine.free_state(search);
    return cli_finish_output(&program, EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    TrainSettings settings = {.rounds = 8, .matches = 1000, .effort = 2000, .seed = 1};
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);
    if (settings.openings)
        return print_openings(&settings);
    if (!arguments->words[0])
        return cli_usage_error(&program, "name the file for the weights");
    return train(&settings, arguments->words[0]);
}
