/* Makes the weights of the Ultimate engine, from nothing but the rules. Each round plays matches
 * with the network as it stands, and then trains it on the newest positions. */
#include "base/cli.h"
#include "tools/train/ultimate/learner.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TABLE_BITS 14
#define MIN_WINDOW 50000
#define LAST_RATE_SHARE 0.1 /* In a round, the rate falls to this share of where it began. */

typedef struct {
    guint64 rounds, matches, effort, steps, last_steps, seed;
    char *output;
} Settings;

static const CliOption options[] = {
    {"output", "FILE", "where the weights go, after each round", offsetof(Settings, output),
     cli_text, 0, 0},
    {"rounds", "N", "rounds of play and training", offsetof(Settings, rounds), cli_number, 1, 1000},
    {"matches", "N", "matches in a round", offsetof(Settings, matches), cli_number, 1, 50000},
    {"effort", "N", "moves that a search looks at", offsetof(Settings, effort), cli_number, 1, 0},
    {"steps", "N", "training steps in a round", offsetof(Settings, steps), cli_number, 1, 0},
    {"last-steps", "N", "training steps after the last round", offsetof(Settings, last_steps),
     cli_number, 0, 0},
    {"seed", "N", "decides the first weights and the matches", offsetof(Settings, seed), cli_number,
     0, 0},
    {0},
};

static const CliProgram program = {
    .name = "train-ultimate",
    .summary = "Makes the weights of the Ultimate engine by self-play.",
    .options = options,
};

static void play(const Network *network, const Settings *settings, Rng *rng, GArray *samples)
{
    UltimateSearch *search = ultimate_search_new(network, ultimate_fastest_kernels(), TABLE_BITS);
    for (guint64 i = 0; i < settings->matches; i++)
        self_play(search, settings->effort, rng, samples);
    ultimate_search_free(search);
}

/* The older samples came from a weaker player, so only the newer half is used. */
static double train(Learner *learner, const GArray *samples, guint64 steps, double last_share,
                    Rng *rng)
{
    guint window = MIN(samples->len, samples->len / 2 + MIN_WINDOW);
    const Sample *first = &g_array_index(samples, Sample, samples->len - window);
    double total = 0;
    for (guint64 i = 0; i < steps; i++) {
        double rate = LEARNING_RATE * (1 - (1 - last_share) * i / steps);
        total += learner_step(learner, first, window, rate, rng);
    }
    return total / steps;
}

static gboolean save(const Network *network, const char *path, GError **error)
{
    g_autofree gint16 *numbers = g_memdup2(network, sizeof *network);
    for (size_t i = 0; i < sizeof *network / sizeof *numbers; i++)
        numbers[i] = GINT16_TO_LE(numbers[i]);
    return g_file_set_contents(path, (const char *)numbers, sizeof *network, error);
}

static gboolean run(const Settings *settings, GError **error)
{
    Rng rng = rng_from_seed(settings->seed);
    Learner *learner = learner_new(&rng);
    Network *network = g_aligned_alloc0(1, sizeof *network, _Alignof(Network));
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    learner_round_weights(learner, network);
    gboolean is_saved = save(network, settings->output, error);
    for (guint64 round = 1; is_saved && round <= settings->rounds; round++) {
        play(network, settings, &rng, samples);
        double loss = round == settings->rounds && settings->last_steps
                          ? train(learner, samples, settings->last_steps, 0, &rng)
                          : train(learner, samples, settings->steps, LAST_RATE_SHARE, &rng);
        learner_round_weights(learner, network);
        is_saved = save(network, settings->output, error);
        printf("round %" G_GUINT64_FORMAT ": %u positions, squared error %.5f, %.0f CPU seconds\n",
               round, samples->len, loss, (double)clock() / CLOCKS_PER_SEC);
        fflush(stdout);
    }
    g_aligned_free(network);
    g_aligned_free(learner);
    return is_saved;
}

int main(int argc, char **argv)
{
    Settings settings = {.rounds = 26,
                         .matches = 12000,
                         .effort = 500,
                         .steps = 1500,
                         .last_steps = 20000,
                         .seed = 1};
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);
    g_autofree char *output = settings.output;
    g_autoptr(GError) error = NULL;
    if (!output)
        return cli_usage_error(&program, "say where the weights go, with --output FILE");
    if (!run(&settings, &error))
        return cli_failure(&program, "%s", error->message);
    return cli_finish_output(&program, EXIT_SUCCESS);
}
