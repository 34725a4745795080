/* bench-connect4: the solver on generated positions, by stage, beside another solver if one is
 * given.
 */
#include "ai/connect4/engine.h"
#include "base/cli.h"
#include "base/table.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define TABLE_BITS 22

typedef struct {
    guint64 positions;
    char *beside;
    gboolean book;
} Connect4BenchSettings;

static const CliOption options[] = {
    {.name = "positions",
     .value_name = "N",
     .help = "of the opening; later stages get more (default: 50)",
     .offset = offsetof(Connect4BenchSettings, positions),
     .parse = cli_number,
     .min = 1,
     .max = 100000},
    {.name = "beside",
     .value_name = "COMMAND",
     .help = "a solver that reads a line of columns, and adds a score with the value's sign",
     .offset = offsetof(Connect4BenchSettings, beside),
     .parse = cli_text},
    {.name = "book",
     .help = "use the book, as a match does",
     .offset = offsetof(Connect4BenchSettings, book),
     .parse = cli_switch},
    {0},
};

static const CliProgram program = {
    .name = "bench-connect4",
    .usage = "",
    .summary = "Measures the Connect Four solver, in milliseconds of CPU time a position.",
    .options = options,
};

typedef struct {
    int first_ply;
    int last_ply;
    int share; /* Quick positions take more of them to time. */
} Stage;

static const Stage stages[] = {{8, 13, 1}, {14, 20, 20}, {21, 28, 400}};

static double cpu_ms(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

/* By random moves that do not lose at once. Appends them to `lines`. */
static C4Position generate(int n_moves, Rng *rng, GString *lines)
{
    gsize start = lines->len;
    C4Position position = {0};
    while (position.ply < n_moves) {
        int column = (int)rng_below(rng, C4_COLUMNS);
        Cells cell = c4_safe_moves(&position) & c4_column(column);
        if (!c4_safe_moves(&position)) {
            position = (C4Position){0};
            g_string_truncate(lines, start);
        } else if (cell) {
            position = c4_after(&position, cell);
            g_string_append_c(lines, (char)('1' + column));
        }
    }
    g_string_append_c(lines, '\n');
    return position;
}

/* Returns the command's CPU time, and counts the values on which it disagrees. */
static double run_other(const char *command, const char *lines, const Value *values, guint n_values,
                        guint *n_different)
{
    double started = cpu_ms(RUSAGE_CHILDREN);
    GSubprocessFlags flags = G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE;
    g_autoptr(GSubprocess) other = g_subprocess_new(flags, NULL, "/bin/sh", "-c", command, NULL);
    g_autofree char *output = NULL;
    if (!other || !g_subprocess_communicate_utf8(other, lines, NULL, &output, NULL, NULL))
        g_error("cannot run %s", command);
    g_auto(GStrv) answers = g_strsplit(output, "\n", -1);
    guint n_answers = g_strv_length(answers);
    *n_different = 0;
    for (guint i = 0; i < n_values; i++) {
        const char *space = i < n_answers ? strchr(answers[i], ' ') : NULL;
        long score = space ? strtol(space, NULL, 10) : 0;
        *n_different += !space || (int)values[i] != VALUE_TIE + (score > 0) - (score < 0);
    }
    return cpu_ms(RUSAGE_CHILDREN) - started;
}

static void measure(const Connect4BenchSettings *settings, const Stage *stage, Table *table)
{
    guint n_positions = settings->positions * stage->share;
    g_autofree Value *values = g_new(Value, n_positions);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(C4Search) search = c4_search_new(TABLE_BITS);
    if (!settings->book)
        search->book = (C4Book){0};
    Rng rng = rng_from_seed(stage->first_ply);
    double total_ms = 0;
    double slowest_ms = 0;
    for (guint i = 0; i < n_positions; i++) {
        int n_moves = stage->first_ply + (int)i % (stage->last_ply - stage->first_ply + 1);
        C4Position position = generate(n_moves, &rng, lines);
        double started = cpu_ms(RUSAGE_SELF);
        values[i] = c4_solve(search, &position, NULL).value;
        double took_ms = cpu_ms(RUSAGE_SELF) - started;
        total_ms += took_ms;
        slowest_ms = MAX(slowest_ms, took_ms);
    }
    table_add(table, "%d-%d", stage->first_ply, stage->last_ply);
    table_add(table, "%u", n_positions);
    table_add(table, "%.3f", total_ms / n_positions);
    table_add(table, "%.0f", slowest_ms);
    if (!settings->beside)
        return;
    guint n_different = 0;
    double start_up_ms = run_other(settings->beside, "", NULL, 0, &n_different);
    double other_ms =
        run_other(settings->beside, lines->str, values, n_positions, &n_different) - start_up_ms;
    table_add(table, "%.3f", other_ms / n_positions);
    table_add(table, "%.1f", other_ms / total_ms);
    table_add(table, "%u", n_different);
}

int main(int argc, char **argv)
{
    Connect4BenchSettings settings = {.positions = 50};
    cli_arguments_free(cli_parse(&program, argc, argv, &settings));
    g_autoptr(Table) table =
        table_new("moves played", ">positions", ">mean ms", ">slowest ms",
                  settings.beside ? ">other's mean ms" : NULL, ">ratio", ">disagreements", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        measure(&settings, &stages[i], table);
    table_print(table);
    g_free(settings.beside);
    return EXIT_SUCCESS;
}
