/* noughts-arena: plays bots against each other, and reports which is stronger. */
#include "bots/arena/arena.h"

#include "base/error.h"
#include "base/log.h"
#include "bots/arena/openings.h"
#include "bots/arena/report.h"
#include "bots/arena/resume.h"
#include "bots/arena/workers/lines.h"
#include "bots/arena/workers/worker.h"
#include "net/socket.h"
#include "store/tournaments.h"

#include <errno.h>
#include <stdlib.h>

#define TICK_MS 100

static void arena_free(Arena *arena)
{
    g_clear_pointer(&arena->runner, match_runner_free);
    g_clear_pointer(&arena->workers, worker_pool_free);
    g_clear_pointer(&arena->reactor, reactor_free);
    g_clear_pointer(&arena->web, web_stop);
    if (arena->store)
        store_close(arena->store, 0, NULL);
    if (arena->csv)
        fclose(arena->csv);
    stop_signals_release(&arena->stop_signals);
    g_clear_pointer(&arena->scores, scores_free);
    g_free(arena->window);
    g_free(arena);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

static gboolean open_store(Arena *arena, ArenaOptions *options, GError **error)
{
    if (!options->state_dir) {
        arena->store =
            store_open_temporary(LIMIT_REMEMBERED_MATCHES, &arena_store_observer, arena, error);
        return arena->store != NULL;
    }
    arena->store = store_open(options->state_dir, &arena_store_observer, arena, error);
    return arena->store && resume_check(options, error);
}

static void tell_start_problems(Arena *arena)
{
    const Schedule *schedule = &arena->options->schedule;
    for (guint bot = 0; bot < schedule->n_bots; bot++) {
        const char *problem = match_runner_start_problem(arena->runner, bot);
        if (!problem)
            continue;
        fprintf(stderr, "%s forfeits its matches, since it %s\n", schedule->bots[bot].name,
                problem);
        arena->shown_forfeits[bot] = LIMIT_ARENA_SHOWN_FORFEITS;
    }
}

static gboolean start_bots(Arena *arena, GError **error)
{
    arena->reactor = reactor_new(NULL, error);
    if (!arena->reactor)
        return FALSE;
    if (arena->options->submissions)
        fprintf(stderr, "starting the bots, and compiling those that need it\n");
    if (arena->options->workers) {
        arena->workers =
            worker_pool_new(arena->reactor, arena->options, &arena_workers_observer, arena, error);
        return arena->workers != NULL;
    }
    arena->runner = match_runner_new(arena->reactor, &arena->options->schedule,
                                     arena->options->log_dir, &arena_runner_observer, arena, error);
    if (arena->runner)
        tell_start_problems(arena);
    return arena->runner != NULL;
}

static gboolean serve_http(Arena *arena, char **where, GError **error)
{
    WebSettings settings = {.listen_fd = socket_listen(&arena->options->http, "--http", error),
                            .store = arena->store,
                            .is_store_temporary = !arena->options->state_dir,
                            .max_connections = LIMIT_ARENA_HTTP_CONNECTIONS};
    if (settings.listen_fd < 0)
        return FALSE;
    Address address = socket_local_address(settings.listen_fd);
    gboolean is_everywhere = !*address.host;
    if (is_everywhere)
        g_strlcpy(address.host, DEFAULT_HOST, sizeof address.host);
    arena->web = web_start(&settings, error);
    g_autofree char *text = address_format(&address);
    *where =
        g_strdup_printf("http://%s/%s", text, is_everywhere ? " and on every other interface" : "");
    return arena->web != NULL;
}

static void on_written(void *data, const GError *error)
{
    Arena *arena = data;
    arena->is_writing = FALSE;
    if (error)
        arena_store_observer.failed(arena, error->message);
}

static void await_store(Arena *arena)
{
    arena->is_writing = TRUE;
    store_when_written(arena->store, on_written, arena);
    while (arena->is_writing && !arena->failure && !arena->is_interrupted)
        g_main_context_iteration(NULL, TRUE);
}

/* A league that has grown has other rounds, and the first release stored none. */
static void save_tournament(Arena *arena)
{
    const TournamentRecord *record = contest_record(arena->scores->contest);
    gboolean adopts_matches =
        arena->n_saved > 0 && schedule_has_fixed_plan(&arena->options->schedule);
    store_replace_tournament(arena->store, record, adopts_matches);
    arena->n_saved_pairings = tournament_n_pairings(record->tournament);
    await_store(arena);
}

/* Does all that can fail before a match: starts the bots, resumes, and listens. */
static Arena *arena_open(ArenaOptions *options, GError **error)
{
    socket_raise_descriptor_limit();
    g_autoptr(Arena) arena = g_new0(Arena, 1);
    arena->options = options;
    arena->window = g_new0(QueuedMatch, LIMIT_ARENA_UNSAVED_MATCHES);
    if (!open_store(arena, options, error))
        return NULL;
    arena->scores = scores_new(&options->schedule);
    g_autofree char *where = NULL;
    /* The CSV file comes late, so that a run that is refused leaves the old one alone. */
    gboolean is_ready = start_bots(arena, error) &&
                        (!options->has_http || serve_http(arena, &where, error)) &&
                        (!options->standings_path || arena_write_standings(arena, TRUE, error)) &&
                        (!options->csv_path || arena_open_csv(arena, error)) &&
                        (!options->state_dir || resume_run(arena, error));
    if (!is_ready)
        return NULL;
    save_tournament(arena);
    if (where)
        fprintf(stderr, "serving HTTP on %s\n", where);
    return g_steal_pointer(&arena);
}

static gboolean on_signal(void *arena)
{
    ((Arena *)arena)->is_interrupted = TRUE;
    return G_SOURCE_CONTINUE;
}

static gboolean on_tick(void *data)
{
    Arena *arena = data;
    arena_start_matches(arena);
    report_progress(arena->scores, &arena->progress);
    if (arena->csv)
        fflush(arena->csv);
    return G_SOURCE_CONTINUE;
}

/* The run's error is its first. */
static GError **first_failure(Arena *arena)
{
    return arena->failure ? NULL : &arena->failure;
}

static void finish_run(Arena *arena)
{
    g_clear_pointer(&arena->runner, match_runner_free);
    g_clear_pointer(&arena->workers, worker_pool_free);
    if (scores_are_final(arena->scores)) {
        TournamentRecord *record = contest_record(arena->scores->contest);
        tournament_record_finish(record);
        store_save_tournament(arena->store, record);
        await_store(arena);
    }
    while (arena->n_saved < arena->scores->played && !arena->failure && !arena->is_interrupted)
        g_main_context_iteration(NULL, TRUE);
    /* With --stay the directory remains locked, since the page reads from it. */
    if (arena->n_saved < arena->scores->played || arena->is_writing)
        store_close(g_steal_pointer(&arena->store), LIMIT_ARENA_CLOSE_MS, first_failure(arena));
    if (arena->csv)
        arena_close_csv(arena, first_failure(arena));
    if (arena->options->standings_path)
        arena_write_standings(arena, FALSE, first_failure(arena));
    arena_drop_matches(arena);
}

/* Plays until the scores are final, a signal asks it to stop, or something fails. On return no bot
 * is running, and all that the scores count is saved, unless there is a failure. */
static void play(Arena *arena)
{
    arena->stop_signals = stop_signals_catch(on_signal, arena);
    arena->progress = progress_begin(arena->scores->played);
    guint ticker = g_timeout_add_full(G_PRIORITY_HIGH, TICK_MS, on_tick, arena, NULL);
    arena_start_matches(arena);
    while (!scores_are_final(arena->scores) && !arena->failure && !arena->is_interrupted)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(ticker);
    progress_clear(&arena->progress);
    finish_run(arena);
}

static int run(ArenaOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Arena) arena = arena_open(options, &error);
    if (!arena)
        return cli_failure(&arena_program, "%s", error->message);
    play(arena);
    error = g_steal_pointer(&arena->failure);
    const Scores *scores = arena->scores;
    g_autofree char *text = options->json ? report_json(scores) : report_text(scores);
    if (fputs(text, stdout) < 0 || fflush(stdout) != 0)
        return cli_failure(&arena_program, "cannot print the results: %s", g_strerror(errno));
    if (error)
        return cli_failure(&arena_program, "%s", error->message);
    if (!scores_are_final(scores))
        return cli_failure(&arena_program, "stopped early; %s", options_resume_hint(options));
    if (options->stays) {
        fputs("still serving HTTP; Ctrl-C ends that\n", stderr);
        while (!arena->is_interrupted)
            g_main_context_iteration(NULL, TRUE);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc == 2 && g_str_equal(argv[1], WORKER_FLAG))
        return worker_run();
    g_auto(ArenaOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_read(&options, argc, argv, &error))
        return cli_usage_error(&arena_program, "%s", error->message);
    Schedule *schedule = &options.schedule;
    if (options.openings_path)
        schedule->openings = openings_read(options.openings_path, schedule->rules, &error);
    if (error)
        return cli_usage_error(&arena_program, "--openings: %s", error->message);
    for (guint i = 0; i < options.notes->len; i++)
        fprintf(stderr, "%s\n", (const char *)options.notes->pdata[i]);
    log_show_only(LOG_KIND_WARNING);
    return run(&options);
}
