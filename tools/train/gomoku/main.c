/* train-gomoku: learns the engine's weights by self-play, or prints balanced openings. */
#include "ai/gomoku/engine.h"
#include "base/cli.h"
#include "tools/train/gomoku/learner.h"

#include <stdio.h>
#include <stdlib.h>

#define OPENING_BALANCE 0.08
#define OPENING_EFFORT 300000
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

static int train(const TrainSettings *settings, const char *path)
{
    Rng rng = rng_from_seed(settings->seed);
    g_autofree Learner *learner = learner_new();
    g_autofree TrainingMatch *matches = g_new(TrainingMatch, REMEMBERED_ROUNDS * settings->matches);
    GomokuWeights weights;
    for (guint round = 0;; round++) {
        learner_write_weights(learner, &weights);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents(path, (const char *)&weights, sizeof weights, &error))
            return cli_failure(&program, "%s", error->message);
        if (round == settings->rounds)
            return EXIT_SUCCESS;
        g_autofree GomokuSearch *search = gomoku_search_new(&weights);
        TrainingMatch *fresh = &matches[round % REMEMBERED_ROUNDS * settings->matches];
        for (guint i = 0; i < settings->matches; i++)
            self_play(search, settings->effort, &rng, &fresh[i]);
        guint n_known = MIN(round + 1, REMEMBERED_ROUNDS) * settings->matches;
        FitLoss loss = {0};
        for (int pass = 0; pass < PASSES; pass++)
            loss = learner_fit(learner, matches, n_known, FIRST_RATE / (float)(1 << pass), &rng);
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
