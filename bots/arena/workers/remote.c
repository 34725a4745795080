/* The coordinator's side of one worker: launches it, hears it, and launches it again when lost. */
#include "bots/arena/workers/pool_private.h"

#include "base/duration.h"
#include "base/text.h"
#include "bots/arena/workers/lines.h"

#include <string.h>
#include <sys/wait.h>

#define RETRY_DELAY_MS 200
#define PLAIN_PATH_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+"
#define QUOTING_LAUNCHERS "\\b[rs]sh\\b"

static void launch_worker(Remote *remote);

static char *remote_name(const Remote *remote)
{
    const char *host = remote->launcher ? remote->reader.host : "";
    return g_strdup_printf("worker %u%s%s", remote->number, *host ? " on " : "", host);
}

static void on_gone(void *data)
{
    Remote *remote = data;
    g_clear_pointer(&remote->launch, launch_free);
    if (!remote->is_given_up)
        timer_start(&remote->timer, (gint64)RETRY_DELAY_MS * remote->n_fruitless);
}

static void lose(Remote *remote, const char *why)
{
    WorkerPool *pool = remote->pool;
    remote->is_lost = TRUE;
    remote->is_given_up =
        remote->reader.is_unfit || remote->n_fruitless >= LIMIT_WORKER_FRUITLESS_STARTS;
    /* Only trying shows whether a launcher hands its arguments to a shell. */
    if (remote->reader.stage == WORKER_LAUNCHED)
        remote->quotes_path = !remote->quotes_path;
    timer_stop(&remote->timer);
    if (remote->launch)
        launch_stop(remote->launch);
    else
        on_gone(remote);
    g_autofree char *name = remote_name(remote);
    g_autofree char *text = g_strconcat(name, " ", why, NULL);
    if (!pool->is_closing)
        pool_lose(pool, remote, text);
}

static void on_timer(void *data)
{
    Remote *remote = data;
    if (!remote->launch) {
        launch_worker(remote);
        return;
    }
    g_autofree char *time = duration_format(remote->pool->options->worker_timeout_ms);
    g_autofree char *why = g_strdup_printf("has said nothing for %s", time);
    lose(remote, why);
}

static void on_output(void *data, const char *bytes, size_t length)
{
    Remote *remote = data;
    g_autoptr(GError) error = NULL;
    if (!worker_reader_feed(&remote->reader, bytes, length, g_get_real_time() / 1000, &error))
        lose(remote, error->message);
    else if (remote->reader.stage != WORKER_LAUNCHED && memchr(bytes, '\n', length))
        timer_start(&remote->timer, remote->pool->options->worker_timeout_ms);
}

static void on_error_line(void *data, const char *line)
{
    Remote *remote = data;
    if (remote->n_error_lines > LIMIT_WORKER_SHOWN_LINES)
        return;
    g_autofree char *name = remote_name(remote);
    pool_notice(remote->pool, "%s: %s", name,
                remote->n_error_lines++ < LIMIT_WORKER_SHOWN_LINES ? line
                                                                   : "further lines are not shown");
}

static void explain_failed_start(const Remote *remote, int status, GString *why)
{
    g_string_append(why, " before noughts-arena answered");
    if (remote->reader.last_banner_line)
        g_string_append_printf(why, ", and last printed %s", remote->reader.last_banner_line);
    if (status >= 0 && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_USAGE)
        g_string_append(why, " (a noughts-arena that does not know " WORKER_FLAG
                             " is an older version)");
}

static void on_launch_ended(void *data, int status)
{
    Remote *remote = data;
    g_autoptr(GString) why = g_string_new(NULL);
    if (status < 0)
        g_string_append(why, "closed its output");
    else if (WIFEXITED(status))
        g_string_printf(why, "exited with status %d", WEXITSTATUS(status));
    else
        g_string_printf(why, "was killed by signal %d", WTERMSIG(status));
    if (remote->reader.stage == WORKER_LAUNCHED)
        explain_failed_start(remote, status, why);
    lose(remote, why->str);
}

/* The worker reads the same command line, so no flag needs a line of its own. */
static void on_greeted(void *data)
{
    Remote *remote = data;
    GString *input = launch_input(remote->launch);
    for (char **argument = remote->pool->options->command_line; *argument; argument++) {
        g_string_append(input, "argument");
        words_put_text(input, *argument, -1);
        g_string_append_c(input, '\n');
    }
    g_string_append(input, "start");
    words_put_text(input, remote->pool->directory, -1);
    g_string_append_c(input, '\n');
}

static void on_worker_ready(void *data)
{
    pool_share_out(((Remote *)data)->pool);
}

static void on_moved(void *data, guint index)
{
    const Remote *remote = data;
    const WorkerPool *pool = remote->pool;
    if (!pool->is_closing)
        pool->observer->matches->moved(pool->data, remote->jobs[index]->match);
}

static void on_match_ended(void *data, guint index, const char *stderr_tail)
{
    Remote *remote = data;
    WorkerPool *pool = remote->pool;
    g_autofree Job *job = g_steal_pointer(&remote->jobs[index]);
    match_clear(&job->opening);
    remote->n_jobs--;
    remote->n_fruitless = 0;
    remote->plays_alone = FALSE;
    if (!pool->is_closing)
        pool->observer->matches->ended(pool->data, &job->scheduled, job->match, stderr_tail);
    if (pool->replays.length > 0)
        pool_share_out(pool);
}

static void on_logged(void *data, const LogPiece *piece)
{
    pool_log(((Remote *)data)->pool, piece);
}

/* The launcher is a shell command, so it may use quotes, ~ and $NOUGHTS_WORKER. */
static GStrv command_for(const Remote *remote)
{
    const char *program = remote->pool->program;
    if (!remote->launcher)
        return g_strdupv((char **)(const char *[]){program, WORKER_FLAG, NULL});
    gboolean needs_quotes = remote->quotes_path && program[strspn(program, PLAIN_PATH_CHARACTERS)];
    g_autofree char *path = needs_quotes ? g_shell_quote(program) : g_strdup(program);
    g_autofree char *script = g_strconcat(remote->launcher, " \"$@\"", NULL);
    return g_strdupv(
        (char **)(const char *[]){"/bin/sh", "-c", script, "sh", path, WORKER_FLAG, NULL});
}

static void launch_worker(Remote *remote)
{
    static const WorkerEvents events = {
        .greeted = on_greeted,
        .ready = on_worker_ready,
        .moved = on_moved,
        .ended = on_match_ended,
        .logged = on_logged,
    };
    static const LaunchObserver observer = {
        .output = on_output,
        .error_line = on_error_line,
        .ended = on_launch_ended,
        .gone = on_gone,
    };
    worker_reader_clear(&remote->reader);
    worker_reader_init(&remote->reader, &events, remote);
    remote->is_lost = FALSE;
    remote->n_error_lines = 0;
    remote->n_fruitless++;
    g_auto(GStrv) command = command_for(remote);
    g_autofree char *number = g_strdup_printf("%u", remote->number);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "NOUGHTS_WORKER", number, TRUE);
    g_autoptr(GError) error = NULL;
    remote->launch =
        launch_start(remote->pool->reactor, command, environment, &observer, remote, &error);
    if (!remote->launch) {
        g_prefix_error(&error, "cannot be started: ");
        lose(remote, error->message);
    }
}

void remote_init(Remote *remote, WorkerPool *pool, guint number)
{
    char **launchers = pool->options->launchers;
    const char *launcher = launchers ? launchers[(number - 1) % g_strv_length(launchers)] : NULL;
    *remote = (Remote){
        .pool = pool,
        .number = number,
        .launcher = launcher,
        .quotes_path =
            launcher && g_regex_match_simple(QUOTING_LAUNCHERS, launcher, G_REGEX_RAW, 0),
    };
    timer_init(&remote->timer, reactor_timers(pool->reactor), on_timer, remote);
    timer_start(&remote->timer, 0);
}

gboolean remote_is_ready(const Remote *remote)
{
    return !remote->is_lost && remote->reader.stage == WORKER_READY;
}

void remote_play(Remote *remote, Job *job)
{
    guint index = 0;
    while (remote->jobs[index])
        index++;
    const Match *match = job->match;
    remote->jobs[index] = job;
    remote->reader.matches[index] = job->match;
    remote->n_jobs++;

    GString *line = launch_input(remote->launch);
    g_string_append(line, "play");
    words_put_number(line, index);
    words_put_number(line, match->id);
    words_put_number(line, job->scheduled.number);
    words_put_number(line, job->scheduled.round);
    /* A resumed run may number its bots otherwise than the command line does. */
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        words_put_text(line, match->names[seat], -1);
        words_put_number(line, job->scheduled.seeds[seat]);
    }
    for (int ply = 0; ply < match->board.n_moves; ply++)
        g_string_append_printf(line, " %s", board_move_name(&match->board, ply));
    g_string_append_c(line, '\n');
}
