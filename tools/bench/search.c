/* bench-search: simulations a second on one core, from the start of each unsolved game. */
#include "ai/mcts.h"
#include "base/cli.h"
#include "base/table.h"
#include "games/registry.h"

#include <stdlib.h>
#include <time.h>

typedef struct {
    guint64 simulations;
    guint64 rounds;
} SearchBenchSettings;

static const CliOption options[] = {
    {.name = "simulations",
     .value_name = "N",
     .help = "of one search (default: 100000)",
     .offset = offsetof(SearchBenchSettings, simulations),
     .parse = cli_number,
     .min = 1,
     .max = 100000000},
    {.name = "rounds",
     .value_name = "N",
     .help = "searches to time, each with a new tree (default: 11)",
     .offset = offsetof(SearchBenchSettings, rounds),
     .parse = cli_number,
     .min = 1,
     .max = 10000},
    {0},
};

static const CliProgram program = {
    .name = "bench-search",
    .usage = "",
    .summary = "Measures the tree search, in simulations a second of CPU time.",
    .options = options,
};

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double measure_search(const GameRules *rules, guint simulations, guint64 seed)
{
    Board board = board_start(rules);
    Rng rng = rng_from_seed(seed);
    double started = cpu_seconds();
    g_autoptr(Mcts) tree = mcts_new(LIMIT_TREE_BYTES);
    mcts_set_root(tree, &board, &rng);
    mcts_run(tree, simulations, &rng);
    return mcts_visits(tree) / (cpu_seconds() - started);
}

static int compare_rates(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv)
{
    SearchBenchSettings settings = {.simulations = 100000, .rounds = 11};
    cli_arguments_free(cli_parse(&program, argc, argv, &settings));
    g_autofree double *rates = g_new(double, settings.rounds);
    g_autoptr(Table) table = table_new("game", ">median/s", ">slowest/s", ">fastest/s", NULL);
    for (size_t i = 0; i < games_count(); i++) {
        const GameRules *rules = games_at(i);
        if (rules->is_solved)
            continue;
        for (guint64 round = 0; round < settings.rounds; round++)
            rates[round] = measure_search(rules, settings.simulations, round);
        qsort(rates, settings.rounds, sizeof *rates, compare_rates);
        table_add(table, "%s", rules->name);
        table_add(table, "%.0f", rates[settings.rounds / 2]);
        table_add(table, "%.0f", rates[0]);
        table_add(table, "%.0f", rates[settings.rounds - 1]);
    }
    table_print(table);
    return EXIT_SUCCESS;
}
