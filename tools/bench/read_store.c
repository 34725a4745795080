/* Times the start of a filled store, and the slowest page of each of its lists. */
#include "base/cli.h"
#include "base/table.h"
#include "games/registry.h"
#include "store/reader.h"
#include "store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PAGE_ROWS (LIMIT_PAGE_ROWS + 1)
#define MATCH_PAGES 3000
#define HISTORY_POINTS 200
#define MOST_LEADER_PAGES 50

typedef struct {
    char *state_dir;
} Settings;

static const CliOption options[] = {
    {.name = "state-dir",
     .value_name = "DIR",
     .help = "A directory that bench-fill-store has filled",
     .offset = offsetof(Settings, state_dir),
     .parse = cli_text},
    {0},
};

static const CliProgram program = {
    .name = "bench-read-store",
    .usage = "",
    .summary = "Time a store's start, and full pages of its lists under every mix of filters.",
    .options = options,
};

typedef struct {
    guint count;
    double started_ms;
    double total_ms;
    double worst_ms;
} Watch;

typedef struct {
    Reader *reader;
    Table *table;
    GPtrArray *names;
    Rng rng;
    GError *error;
} Bench;

/* CPU time, which other work on the machine hardly moves. The file is taken to be cached. */
static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void watch_stop(Watch *watch)
{
    double took_ms = cpu_ms() - watch->started_ms;
    watch->count++;
    watch->total_ms += took_ms;
    watch->worst_ms = MAX(watch->worst_ms, took_ms);
}

static void report(Bench *bench, const char *what, const Watch *watch)
{
    table_add(bench->table, "%s", what);
    table_add(bench->table, "%u", watch->count);
    table_add(bench->table, "%.2f", watch->total_ms / MAX(watch->count, 1));
    table_add(bench->table, "%.2f", watch->worst_ms);
}

static void keep_name(void *names, const char *name, const SecretHash *token_hash)
{
    g_ptr_array_add(names, g_strdup(name));
}

static void time_start(Bench *bench, const char *state_dir)
{
    Watch watch = {.started_ms = cpu_ms()};
    Store *store = store_open(state_dir, &(StoreObserver){0}, NULL, &bench->error);
    if (!store)
        return;
    if (store_each_name(store, keep_name, bench->names, &bench->error))
        bench->reader = reader_open(state_dir, &bench->error);
    watch_stop(&watch);
    store_close(store, 0, NULL);
    report(bench, "start", &watch);
}

static gboolean coin(Bench *bench)
{
    return rng_below(&bench->rng, 2) == 0;
}

/* Half of the time one of the first to have played, who are the busiest. */
static const char *pick_name(Bench *bench)
{
    guint n_names = bench->names->len;
    return bench->names->pdata[rng_below(&bench->rng, coin(bench) ? n_names : MIN(n_names, 8))];
}

static const GameRules *pick_game(Bench *bench)
{
    return games_at(rng_below(&bench->rng, games_count()));
}

static gint64 pick_between(Bench *bench, gint64 low, gint64 high)
{
    return low + (high - low) * rng_below(&bench->rng, 10000) / 10000;
}

static Match *end_match(Bench *bench, gboolean oldest)
{
    g_autoptr(GPtrArray) one =
        reader_matches(bench->reader, &(MatchFilter){.oldest_first = oldest}, 1, NULL);
    return one && one->len ? g_ptr_array_steal_index(one, 0) : NULL;
}

static void time_matches(Bench *bench, const Match *oldest, const Match *newest)
{
    Watch watch = {0};
    while (watch.count < MATCH_PAGES && !bench->error) {
        MatchFilter filter = {0};
        if (coin(bench))
            filter.player = pick_name(bench);
        if (coin(bench))
            filter.game = pick_game(bench);
        if (coin(bench))
            filter.since_ms = pick_between(bench, oldest->started_at_ms, newest->started_at_ms);
        if (coin(bench))
            filter.until_ms = pick_between(bench, MAX(filter.since_ms, oldest->started_at_ms),
                                           newest->started_at_ms);
        if (coin(bench))
            filter.before_id = pick_between(bench, 1, (gint64)newest->id);
        watch.started_ms = cpu_ms();
        g_autoptr(GPtrArray) page =
            reader_matches(bench->reader, &filter, PAGE_ROWS, &bench->error);
        watch_stop(&watch);
    }
    report(bench, "matches", &watch);
}

static void time_players(Bench *bench)
{
    Watch pages = {0};
    Watch histories = {0};
    while (pages.count < MATCH_PAGES / 10 && !bench->error) {
        const char *name = pick_name(bench);
        pages.started_ms = cpu_ms();
        g_autoptr(GPtrArray) page = reader_players(bench->reader, name, PAGE_ROWS, &bench->error);
        watch_stop(&pages);
        histories.started_ms = cpu_ms();
        g_autoptr(GArray) points = reader_rating_history(
            bench->reader, name, pick_game(bench), HISTORY_POINTS, page ? &bench->error : NULL);
        watch_stop(&histories);
    }
    report(bench, "players", &pages);
    report(bench, "rating history", &histories);
}

static void time_leaders(Bench *bench)
{
    Watch watch = {0};
    guint step = MAX(LIMIT_PAGE_ROWS, bench->names->len / MOST_LEADER_PAGES);
    for (guint rank = 0; rank < bench->names->len && !bench->error; rank += step) {
        watch.started_ms = cpu_ms();
        g_autoptr(GPtrArray) page =
            reader_leaderboard(bench->reader, games_at(0), rank, PAGE_ROWS, &bench->error);
        watch_stop(&watch);
    }
    report(bench, "leaderboard", &watch);
}

static int run(const char *state_dir)
{
    g_autoptr(Table) table = table_new("what", ">runs", ">mean ms", ">worst ms", NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Bench bench = {.table = table, .names = names, .rng = rng_from_seed(1)};
    time_start(&bench, state_dir);
    g_autoptr(Reader) reader = bench.reader;
    g_autoptr(Match) oldest = reader ? end_match(&bench, TRUE) : NULL;
    g_autoptr(Match) newest = reader ? end_match(&bench, FALSE) : NULL;
    if (oldest && newest) {
        time_matches(&bench, oldest, newest);
        time_players(&bench);
        time_leaders(&bench);
    }
    g_autoptr(GError) error = bench.error;
    if (error || !oldest)
        return cli_failure(&program, "%s", error ? error->message : "the store holds no match");
    table_print(table);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    cli_arguments_free(cli_parse(&program, argc, argv, &settings));
    int status = settings.state_dir ? run(settings.state_dir)
                                    : cli_usage_error(&program, "--state-dir is required");
    g_free(settings.state_dir);
    return status;
}
