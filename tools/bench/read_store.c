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
#define MATCH_PAGES 1500
#define HISTORY_POINTS 200
#define MOST_LEADER_PAGES 50

typedef struct {
    char *state_dir;
} ReadStoreSettings;

static const CliOption options[] = {
    {.name = "state-dir",
     .value_name = "DIR",
     .help = "A directory that bench-fill-store has filled",
     .offset = offsetof(ReadStoreSettings, state_dir),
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
} Timing;

typedef struct {
    Reader *reader;
    Table *table;
    guint n_players;
    char name[NAME_SIZE]; /* The latest pick. */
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

static void timing_stop(Timing *timing)
{
    double took_ms = cpu_ms() - timing->started_ms;
    timing->count++;
    timing->total_ms += took_ms;
    timing->worst_ms = MAX(timing->worst_ms, took_ms);
}

static void report(Bench *bench, const char *what, const Timing *timing)
{
    table_add(bench->table, "%s", what);
    table_add(bench->table, "%u", timing->count);
    table_add(bench->table, "%.2f", timing->total_ms / MAX(timing->count, 1));
    table_add(bench->table, "%.2f", timing->worst_ms);
}

static void ignore_name(void *data, const char *name, const SecretHash *token_hash)
{
}

static void time_start(Bench *bench, const char *state_dir)
{
    Timing timing = {.started_ms = cpu_ms()};
    Store *store = store_open(state_dir, &(StoreObserver){0}, NULL, &bench->error);
    if (!store)
        return;
    if (store_each_registered(store, ignore_name, NULL, &bench->error))
        bench->reader = reader_open(state_dir, &bench->error);
    timing_stop(&timing);
    store_close(store, 0, NULL);
    report(bench, "start", &timing);
}

static gboolean coin(Bench *bench)
{
    return rng_below(&bench->rng, 2) == 0;
}

/* By bench-fill-store's names. Half of the time it is one of the busiest, or the house. */
static const char *pick_name(Bench *bench)
{
    guint number = rng_below(&bench->rng, coin(bench) ? bench->n_players : 4);
    g_snprintf(bench->name, sizeof bench->name, "bot%u", number);
    return number ? bench->name : HOUSE_NAME;
}

static guint count_players(Reader *reader)
{
    g_autoptr(GPtrArray) all = reader_players(reader, NULL, G_MAXINT, NULL);
    return all ? all->len : 0;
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

static void time_matches(Bench *bench, const Match *oldest, const Match *newest,
                         gboolean last_ended_first)
{
    Timing timing = {0};
    while (timing.count < MATCH_PAGES && !bench->error) {
        MatchFilter filter = {.last_ended_first = last_ended_first};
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
        timing.started_ms = cpu_ms();
        g_autoptr(GPtrArray) page =
            reader_matches(bench->reader, &filter, PAGE_ROWS, &bench->error);
        timing_stop(&timing);
    }
    report(bench, last_ended_first ? "matches by end" : "matches", &timing);
}

static void time_players(Bench *bench)
{
    Timing pages = {0};
    Timing histories = {0};
    while (pages.count < MATCH_PAGES / 10 && !bench->error) {
        const char *name = pick_name(bench);
        pages.started_ms = cpu_ms();
        g_autoptr(GPtrArray) page = reader_players(bench->reader, name, PAGE_ROWS, &bench->error);
        timing_stop(&pages);
        histories.started_ms = cpu_ms();
        g_autoptr(GArray) points = reader_rating_history(
            bench->reader, name, pick_game(bench), HISTORY_POINTS, page ? &bench->error : NULL);
        timing_stop(&histories);
    }
    report(bench, "players", &pages);
    report(bench, "rating history", &histories);
}

static void time_leaders(Bench *bench)
{
    Timing timing = {0};
    guint step = MAX(LIMIT_PAGE_ROWS, bench->n_players / MOST_LEADER_PAGES);
    for (guint rank = 0; rank < bench->n_players && !bench->error; rank += step) {
        timing.started_ms = cpu_ms();
        g_autoptr(GPtrArray) page =
            reader_leaderboard(bench->reader, games_at(0), rank, PAGE_ROWS, &bench->error);
        timing_stop(&timing);
    }
    report(bench, "leaderboard", &timing);
}

static int run(const char *state_dir)
{
    g_autoptr(Table) table = table_new("what", ">runs", ">mean ms", ">worst ms", NULL);
    Bench bench = {.table = table, .rng = rng_from_seed(1)};
    time_start(&bench, state_dir);
    g_autoptr(Reader) reader = bench.reader;
    g_autoptr(Match) oldest = reader ? end_match(&bench, TRUE) : NULL;
    g_autoptr(Match) newest = reader ? end_match(&bench, FALSE) : NULL;
    if (oldest && newest) {
        bench.n_players = count_players(reader);
        time_matches(&bench, oldest, newest, FALSE);
        time_matches(&bench, oldest, newest, TRUE);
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
    ReadStoreSettings settings = {0};
    cli_arguments_free(cli_parse(&program, argc, argv, &settings));
    int status = settings.state_dir ? run(settings.state_dir)
                                    : cli_usage_error(&program, "--state-dir is required");
    g_free(settings.state_dir);
    return status;
}
