/* Fills a state directory with plausible matches, through the store as the daemon uses it. */
#include "base/cli.h"
#include "base/progress.h"
#include "games/registry.h"
#include "store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define MATCH_SPACING_MS (2 * SECOND_MS)

typedef struct {
    char *state_dir;
    guint64 matches;
    guint64 players;
    guint64 batch;
    guint64 seed;
} FillSettings;

static const CliOption options[] = {
    {"state-dir", "DIR", "the directory to fill; it may already hold matches",
     offsetof(FillSettings, state_dir), cli_text, 0, 0},
    {"matches", "N", "how many to add (1000000)", offsetof(FillSettings, matches), cli_number, 1,
     G_MAXINT32},
    {"players", "N", "named bot1, bot2 and so on, the first ones busiest (1000)",
     offsetof(FillSettings, players), cli_number, 1, G_MAXINT32},
    {"batch", "N", "results in flight at once; a busy daemon has dozens (8000)",
     offsetof(FillSettings, batch), cli_number, 1, 8000},
    {"seed", "N", "for the random moves (1)", offsetof(FillSettings, seed), cli_number, 0, 0},
    {0},
};

static const CliProgram program = {
    .name = "bench-fill-store",
    .usage = "",
    .summary = "Fill a state directory with random matches, two seconds apart and ending now.",
    .options = options,
};

typedef struct {
    guint64 n_recorded;
    char *failure;
} Outcomes;

static void on_recorded(void *data, const guint64 *match_ids, guint n_ids, gint64 commit_us)
{
    ((Outcomes *)data)->n_recorded += n_ids;
}

static void on_failed(void *data, const char *why)
{
    Outcomes *outcomes = data;
    if (!outcomes->failure)
        outcomes->failure = g_strdup(why);
}

/* Each game is a tenth as common as the one before, which gives filters something rare to find. */
static const GameRules *pick_game(Rng *rng)
{
    size_t index = 0;
    while (index + 1 < games_count() && rng_below(rng, 10) == 0)
        index++;
    return games_at(index);
}

static void pick_name(Rng *rng, guint64 n_players, char name[NAME_SIZE])
{
    g_snprintf(name, NAME_SIZE, "bot%u", 1 + rng_below(rng, 1 + rng_below(rng, n_players)));
}

static Match invent_match(Rng *rng, guint64 n_players)
{
    Match match = {.board = board_start(pick_game(rng)), .reason = REASON_RULES, .rated = TRUE};
    pick_name(rng, n_players, match.names[SEAT_FIRST]);
    pick_name(rng, n_players, match.names[SEAT_SECOND]);
    if (rng_below(rng, 4) == 0)
        g_strlcpy(match.names[SEAT_SECOND], HOUSE_NAME, NAME_SIZE);

    Move legal[GAME_MAX_MOVES];
    for (int n_legal; (n_legal = board_legal_moves(&match.board, legal));) {
        if (rng_below(rng, 200) == 0) {
            gboolean is_early = match.board.n_moves < 2;
            match.reason = is_early ? REASON_ABORTED : REASON_RESIGNED;
            match.winner = is_early ? SEAT_NONE : board_last_mover(&match.board);
            return match;
        }
        board_play(&match.board, legal[rng_below(rng, n_legal)]);
    }
    match.winner = outcome_winner(match.board.outcome);
    return match;
}

static void fill(Store *store, const FillSettings *settings, const Outcomes *outcomes)
{
    Rng rng = rng_from_seed(settings->seed);
    Progress progress = progress_begin(0);
    gint64 now_ms = g_get_real_time() / 1000;
    guint64 n_sent = 0;
    while (outcomes->n_recorded < settings->matches && !outcomes->failure) {
        guint64 id = 0;
        if (n_sent < MIN(settings->matches, outcomes->n_recorded + settings->batch))
            id = store_take_match_id(store);
        if (!id) {
            g_main_context_iteration(NULL, TRUE);
            progress_show(&progress, outcomes->n_recorded, settings->matches, "matches");
            continue;
        }
        Match match = invent_match(&rng, settings->players);
        match.id = id;
        match.started_at_ms = now_ms - (gint64)(settings->matches - n_sent++) * MATCH_SPACING_MS;
        match.ended_at_ms = match.started_at_ms + match.board.n_moves * 20;
        store_record(store, &match);
    }
    progress_clear(&progress);
}

static double cpu_us(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * G_USEC_PER_SEC +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static int run(const FillSettings *settings)
{
    static const StoreObserver observer = {.recorded = on_recorded, .failed = on_failed};
    if (!settings->state_dir)
        return cli_usage_error(&program, "--state-dir is required");
    Outcomes outcomes = {0};
    g_autoptr(GError) error = NULL;
    Store *store = store_open(settings->state_dir, &observer, &outcomes, &error);
    if (!store)
        return cli_failure(&program, "%s", error->message);
    fill(store, settings, &outcomes);
    g_free(outcomes.failure);
    if (!store_close(store, 0, &error))
        return cli_failure(&program, "%s", error->message);
    double writer_us = cpu_us(RUSAGE_SELF) - cpu_us(RUSAGE_THREAD);
    printf("stored %" G_GUINT64_FORMAT " matches; the writer took %.1f us of CPU for each\n",
           outcomes.n_recorded, writer_us / (double)MAX(outcomes.n_recorded, 1));
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    FillSettings settings = {.matches = 1000000, .players = 1000, .batch = 8000, .seed = 1};
    cli_arguments_free(cli_parse(&program, argc, argv, &settings));
    int status = run(&settings);
    g_free(settings.state_dir);
    return status;
}
