/* noughts-soak: many bots at once against a daemon, with every reply refereed. */
#include "base/cli.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/secret.h"
#include "base/stop_signals.h"
#include "net/socket.h"
#include "tools/soak/compare_totals.h"
#include "tools/soak/report.h"
#include "tools/soak/tournament.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_PAIRS 100
#define DEFAULT_DURATION_MS (10 * SECOND_MS)
/* All at once would overflow the daemon's backlog. */
#define PAIRS_STARTED_PER_MS 4
#define TICK_MS 50
#define DEFAULT_MAY_LOSE_MS 250
#define LONGEST_UPTIME_MS 800
#define EARLY_KILL_ONE_IN 4
#define MOVES_A_PAIR_BEFORE_KILL 4
#define MOST_TOURNAMENTS 100

static const CliOption options[] = {
    {.name = "http",
     .value_name = "ADDR",
     .help = "The server's HTTP address, to compare its totals at the end",
     .offset = offsetof(SoakSettings, http),
     .parse = cli_address},
    {.name = "pairs",
     .value_name = "N",
     .help = "How many matches to play at once (default: 100)",
     .offset = offsetof(SoakSettings, pairs),
     .parse = cli_number,
     .min = 1,
     .max = LIMIT_SOAK_PAIRS},
    {.name = "duration",
     .value_name = "D",
     .help = "For how long to keep starting new matches (default: 10s; after --kills, none)",
     .offset = offsetof(SoakSettings, duration_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "chaos",
     .help = "Make the bots misbehave: split or bad messages, slow reading, lost connections",
     .offset = offsetof(SoakSettings, chaos),
     .parse = cli_switch},
    {.name = "kills",
     .value_name = "N",
     .help = "Start a temporary server with TLS and WebSocket, and kill and restart it N times",
     .offset = offsetof(SoakSettings, kills),
     .parse = cli_number,
     .min = 1,
     .max = G_MAXINT},
    {.name = "tournaments",
     .value_name = "N",
     .help = "With --kills: keep N tournaments running, and check each at its end",
     .offset = offsetof(SoakSettings, tournaments),
     .parse = cli_number,
     .max = MOST_TOURNAMENTS},
    {.name = "may-lose",
     .value_name = "D",
     .help = "With --kills: allow the loss of moves made this soon before a kill (default: 250ms)",
     .offset = offsetof(SoakSettings, may_lose_ms),
     .parse = cli_duration},
    {.name = "daemon",
     .value_name = "FILE",
     .help = "The server program that --kills starts (default: noughtsd)",
     .offset = offsetof(SoakSettings, daemon_path),
     .parse = cli_text},
    {.name = "dialect",
     .value_name = "DIALECT",
     .help = "The server's --dialect, if that is not auto",
     .offset = offsetof(SoakSettings, dialect_name),
     .parse = cli_text},
    {.name = "seed",
     .value_name = "N",
     .help = "The seed for the bots' random choices (default: a random one, which is shown)",
     .offset = offsetof(SoakSettings, seed),
     .parse = cli_number,
     .max = G_MAXINT64},
    {.name = "json",
     .help = "Print the report as one JSON object",
     .offset = offsetof(SoakSettings, json),
     .parse = cli_switch},
    {0},
};

static const CliProgram program = {
    .name = "noughts-soak",
    .usage = "[ADDR]",
    .summary = "Plays many bots against a Noughts server, and checks every reply and the totals.",
    .epilogue =
        "ADDR is HOST, HOST:PORT or [V6]:PORT (default: 127.0.0.1:7333).\n"
        "The server saves these matches, so give it a --state-dir that you can throw away.\n"
        "D is a duration, such as 250ms, 30s or 5m. See noughts-soak(1).",
    .options = options,
    .max_words = 1,
};

typedef struct {
    Soak *soak;
    GPtrArray *pairs;
    GTimer *clock;
    Progress progress;
    StopSignals stop_signals;
    ScratchDaemon *daemon; /* Or NULL. */
    Timer next_kill;
    guint64 moves_due;   /* The next kill is planned once this many moves have been timed. */
    double calm_since_s; /* When the last kill was over. */
} SoakLoop;

static void plan_kill(SoakLoop *run)
{
    Soak *soak = run->soak;
    if (soak_has_kills_left(soak) && !timer_is_running(&run->next_kill) &&
        soak->move_latency.total >= run->moves_due) {
        timer_start(&run->next_kill, 1 + rng_below(&soak->rng, LONGEST_UPTIME_MS));
        reactor_wake(soak->reactor);
    }
}

/* The bots stand still meanwhile, so they find the new daemon at their first attempt. */
static void kill_daemon(void *data)
{
    SoakLoop *run = data;
    Soak *soak = run->soak;
    if (soak->is_stopping)
        return;
    gint64 now_us = g_get_monotonic_time();
    g_array_append_val(soak->kill_times_us, now_us);
    g_autoptr(GError) error = NULL;
    if (!scratch_daemon_restart(run->daemon, &error))
        soak_mismatch(soak, "%s", error->message);
    run->calm_since_s = g_timer_elapsed(run->clock, NULL);
    /* Most kills wait for play to pick up, or on a slow machine the bots would only reconnect. */
    run->moves_due = soak->move_latency.total;
    if (rng_below(&soak->rng, EARLY_KILL_ONE_IN) != 0)
        run->moves_due += MOVES_A_PAIR_BEFORE_KILL * soak->settings->pairs;
}

static gboolean on_tick(void *data)
{
    SoakLoop *run = data;
    Soak *soak = run->soak;
    double seconds = g_timer_elapsed(run->clock, NULL);
    guint64 kills = soak_has_kills_left(soak) ? soak->settings->kills : 0;
    guint64 calm_ms = (guint64)((seconds - run->calm_since_s) * SECOND_MS);
    if (!kills && calm_ms >= (guint64)soak->settings->duration_ms)
        soak->is_stopping = TRUE;
    plan_kill(run);
    for (guint i = 0; i < run->pairs->len; i++)
        pair_check_timeout(run->pairs->pdata[i]);
    progress_show(&run->progress, kills ? soak->kill_times_us->len : calm_ms,
                  kills ?: (guint64)MAX(soak->settings->duration_ms, 1),
                  "%" G_GUINT64_FORMAT " matches, %.0f moves/s, p99 %.1f ms%s", soak->tally.played,
                  (double)soak->moves / seconds, latency_percentile_ms(&soak->move_latency, 99),
                  soak->is_stopping ? ", finishing" : "");
    return G_SOURCE_CONTINUE;
}

/* The first signal ends the run early, with its report; a second finds no handler. */
static gboolean on_interrupt(void *data)
{
    SoakLoop *run = data;
    run->soak->is_stopping = TRUE;
    stop_signals_release(&run->stop_signals);
    return G_SOURCE_CONTINUE;
}

/* Returns how many seconds it took. */
static double play(Soak *soak, GPtrArray *pairs, ScratchDaemon *daemon)
{
    /* Fresh names, so that each bot's totals start from nothing. */
    g_autofree char *prefix = g_strdup_printf("soak%08x", (guint32)secret_seed());
    for (guint i = 0; i < soak->settings->pairs; i++)
        g_ptr_array_add(pairs, pair_new(soak, prefix, i, i / PAIRS_STARTED_PER_MS));
    g_autoptr(GPtrArray) tournaments =
        g_ptr_array_new_with_free_func((GDestroyNotify)soak_tournament_free);
    for (guint i = 0; i < soak->settings->tournaments; i++)
        g_ptr_array_add(tournaments, soak_tournament_new(soak, daemon, prefix, i, pairs));

    g_autoptr(GTimer) clock = g_timer_new();
    SoakLoop run = {.soak = soak,
                    .pairs = pairs,
                    .clock = clock,
                    .progress = progress_begin(0),
                    .daemon = daemon};
    timer_init(&run.next_kill, reactor_timers(soak->reactor), kill_daemon, &run);
    guint tick_source = g_timeout_add(TICK_MS, on_tick, &run);
    run.stop_signals = stop_signals_catch(on_interrupt, &run);
    while (soak->n_pairs_playing > 0)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(tick_source);
    timer_stop(&run.next_kill);
    stop_signals_release(&run.stop_signals);
    progress_clear(&run.progress);
    return g_timer_elapsed(clock, NULL);
}

static gboolean check_ready(const SoakSettings *settings, GError **error)
{
    guint64 needed =
        2 * settings->pairs + N_ENTRANTS * settings->tournaments + LIMIT_RESERVED_DESCRIPTORS;
    guint allowed = socket_raise_descriptor_limit();
    if (needed > allowed)
        return fail(error,
                    "that many pairs need %" G_GUINT64_FORMAT " descriptors, but the limit is %u; "
                    "lower --pairs, or raise ulimit -n",
                    needed, allowed);
    int fd = socket_connect(&settings->address, error);
    return fd >= 0 && close(fd) == 0;
}

static int run_soak(const SoakSettings *settings, ScratchDaemon *daemon, gboolean compares_totals)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Reactor) reactor = reactor_new(NULL, &error);
    if (!reactor)
        return cli_failure(&program, "%s", error->message);
    g_autoptr(Soak) soak = soak_new(settings, reactor, &error);
    if (!soak)
        return cli_usage_error(&program, "--dialect: %s", error->message);
    Tally before = {0};
    if (!check_ready(settings, &error) ||
        (compares_totals && !totals_fetch(&settings->http, &before, &error)))
        return cli_failure(&program, "%s", error->message);

    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func((GDestroyNotify)pair_free);
    double seconds = play(soak, pairs, daemon);
    /* After a wrong reply the totals would differ too, and only bury the cause. */
    compares_totals = compares_totals && soak->n_mismatches == 0;
    if (compares_totals)
        totals_compare(soak, &before, pairs);
    (settings->json ? report_json : report_text)(soak, seconds, compares_totals);
    if (daemon && soak->n_mismatches > 0)
        fprintf(stderr, "%s: the server's files are kept in %s\n", program.name,
                scratch_daemon_keep_files(daemon));
    return cli_finish_output(&program, soak->n_mismatches == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static int run_with_kills(SoakSettings *settings, const CliArguments *arguments)
{
    if (arguments->words[0] || cli_was_given(arguments, "http"))
        return cli_usage_error(&program,
                               "--kills starts a server of its own, so it takes no address");
    if (settings->dialect_name)
        return cli_usage_error(&program, "--kills does not go with --dialect");
    if (!cli_was_given(arguments, "duration"))
        settings->duration_ms = 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(ScratchDaemon) daemon = scratch_daemon_start(settings, &error);
    return daemon ? run_soak(settings, daemon, TRUE) : cli_failure(&program, "%s", error->message);
}

int main(int argc, char **argv)
{
    SoakSettings settings = {
        .address = {.host = DEFAULT_HOST, .port = DEFAULT_GAME_PORT},
        .http = {.port = DEFAULT_HTTP_PORT},
        .pairs = DEFAULT_PAIRS,
        .duration_ms = (gint64)DEFAULT_DURATION_MS,
        .seed = (guint32)secret_seed(),
        .may_lose_ms = DEFAULT_MAY_LOSE_MS,
    };
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);
    g_autofree char *dialect_name = settings.dialect_name;
    g_autofree char *daemon_path = settings.daemon_path;
    if (settings.kills)
        return run_with_kills(&settings, arguments);
    if (daemon_path || settings.tournaments || cli_was_given(arguments, "may-lose"))
        return cli_usage_error(&program, "--daemon, --may-lose and --tournaments need --kills");
    g_autoptr(GError) error = NULL;
    const char *address = arguments->words[0];
    if (address && !address_parse(address, DEFAULT_GAME_PORT, &settings.address, &error))
        return cli_usage_error(&program, "%s", error->message);
    if (!*settings.http.host)
        g_strlcpy(settings.http.host, settings.address.host, sizeof settings.http.host);
    /* A daemon that was moved off the default port has most likely moved its HTTP too. */
    return run_soak(&settings, NULL,
                    cli_was_given(arguments, "http") || settings.address.port == DEFAULT_GAME_PORT);
}
