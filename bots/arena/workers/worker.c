#include "bots/arena/workers/worker.h"

#include "base/error.h"
#include "base/log.h"
#include "base/thread.h"
#include "bots/arena/match_runner.h"
#include "bots/arena/options.h"
#include "bots/arena/workers/lines.h"
#include "net/socket.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

#define HEARTBEATS_IN_TIMEOUT 5
#define MOVE_DELAY_MS 20
#define CRASH_DELAY_MS 200

typedef struct Worker Worker;

typedef struct {
    Worker *worker;
    Match match;
    gboolean is_playing;
    size_t sent_notes_bytes;
    GString *held_end; /* The `ended` line of a crash, while hold_id runs. */
    guint hold_id;
} WorkerJob;

struct Worker {
    GPtrArray *arguments;
    ArenaOptions options;
    Reactor *reactor;
    MatchRunner *runner;
    WorkerJob jobs[LIMIT_ARENA_JOBS];
    gboolean has_just_crashed[LIMIT_ARENA_BOTS];
    GString *input;
    GString *output;
    pthread_mutex_t write_lock;
    int started_fd; /* Tells the thread of send_heartbeats() to end. */
    guint flush_id;
    guint heartbeat_id;
    gboolean is_done;
    GError *failure;
};

/* Waits for the coordinator to take it. The bots are not charged for that. */
static void write_all(Worker *worker, const char *bytes, size_t length)
{
    pthread_mutex_lock(&worker->write_lock);
    while (length > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, length);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            _exit(EXIT_FAILURE); /* Nobody is left to tell, and supervisors end the bots. */
        bytes += MAX(written, 0);
        length -= (size_t)MAX(written, 0);
    }
    pthread_mutex_unlock(&worker->write_lock);
}

static void flush(Worker *worker)
{
    write_all(worker, worker->output->str, worker->output->len);
    g_string_truncate(worker->output, 0);
}

static gboolean on_flush_due(void *data)
{
    Worker *worker = data;
    worker->flush_id = 0;
    flush(worker);
    return G_SOURCE_REMOVE;
}

/* The moves of quick bots travel together. */
static void end_line(Worker *worker)
{
    g_string_append_c(worker->output, '\n');
    if (worker->output->len >= LIMIT_BOT_PIPE_BYTES)
        flush(worker);
    else if (!worker->flush_id)
        worker->flush_id = g_timeout_add(MOVE_DELAY_MS, on_flush_due, worker);
}

static WorkerJob *job_of(const Match *match)
{
    return (WorkerJob *)((char *)match - offsetof(WorkerJob, match));
}

static void on_moved(void *data, const Match *match)
{
    Worker *worker = data;
    WorkerJob *job = job_of(match);
    const char *notes = (match->move_notes ?: "") + job->sent_notes_bytes;
    job->sent_notes_bytes += strlen(notes);
    g_string_append_printf(worker->output, "moved %td %s", job - worker->jobs,
                           board_move_name(&match->board, match->board.n_moves - 1));
    words_put_text(worker->output, notes, -1);
    end_line(worker);
}

static gboolean send_end(void *data)
{
    WorkerJob *job = data;
    job->hold_id = 0;
    job->is_playing = FALSE;
    g_string_append(job->worker->output, job->held_end->str);
    flush(job->worker);
    return G_SOURCE_REMOVE;
}

static void on_ended(void *data, const ScheduledMatch *scheduled, const Match *match,
                     const char *stderr_tail)
{
    Worker *worker = data;
    WorkerJob *job = job_of(match);
    GString *line = job->held_end;
    g_string_printf(line, "ended %td %s %s %u %u", job - worker->jobs, reason_name(match->reason),
                    seat_name(match->winner), match->late_moves[SEAT_FIRST],
                    match->late_moves[SEAT_SECOND]);
    words_put_text(line, match->detail, -1);
    words_put_text(line, stderr_tail, -1);
    g_string_append_c(line, '\n');

    /* A scheduler that ends a job may kill a bot a moment before its worker, and that must not
     * decide the match. A bot that crashes in match after match needs no such doubt. */
    gboolean is_in_doubt = FALSE;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        gboolean has_crashed = match->reason == REASON_CRASHED && seat != match->winner;
        is_in_doubt |= has_crashed && !worker->has_just_crashed[scheduled->bots[seat]];
        worker->has_just_crashed[scheduled->bots[seat]] = has_crashed;
    }
    if (is_in_doubt)
        job->hold_id = g_timeout_add(CRASH_DELAY_MS, send_end, job);
    else
        send_end(job);
}

static void on_logged(void *data, const LogPiece *piece)
{
    Worker *worker = data;
    if (!worker->options.log_dir)
        return;
    g_string_append(worker->output, piece->is_note ? "note" : "output");
    words_put_text(worker->output, piece->name, -1);
    words_put_number(worker->output, piece->match_id);
    words_put_text(worker->output, piece->bytes, (gssize)piece->length);
    end_line(worker);
}

static int heartbeat_ms(const Worker *worker)
{
    return (int)(worker->options.worker_timeout_ms / HEARTBEATS_IN_TIMEOUT);
}

static gboolean send_heartbeat(void *worker)
{
    write_all(worker, "alive\n", strlen("alive\n"));
    return G_SOURCE_CONTINUE;
}

static void *send_heartbeats(void *data)
{
    Worker *worker = data;
    struct pollfd started = {.fd = worker->started_fd, .events = POLLIN};
    while (poll(&started, 1, heartbeat_ms(worker)) <= 0)
        send_heartbeat(worker);
    return NULL;
}

/* This blocks for as long as the bots take to compile and load, so a thread speaks meanwhile. After
 * that the main loop does, and its silence shows that it hangs. */
static gboolean start_bots(Worker *worker, GError **error)
{
    static const MatchRunnerObserver observer = {
        .moved = on_moved, .ended = on_ended, .logged = on_logged};
    pthread_t thread = {0};
    worker->started_fd = eventfd(0, EFD_CLOEXEC);
    int failure = worker->started_fd < 0
                      ? errno
                      : thread_start(&thread, "heartbeat", send_heartbeats, worker);
    if (failure)
        return fail(error, "%s", g_strerror(failure));
    socket_raise_descriptor_limit();
    worker->reactor = reactor_new(NULL, error);
    if (worker->reactor)
        worker->runner = match_runner_new(worker->reactor, &worker->options.schedule, NULL,
                                          &observer, worker, error);
    eventfd_write(worker->started_fd, 1);
    pthread_join(thread, NULL);
    close(worker->started_fd);
    return worker->runner != NULL;
}

static gboolean refuse_line(GError **error)
{
    return fail(error, "its input is not what noughts-arena sends to a worker");
}

static gboolean read_argument(Worker *worker, Words *words, GError **error)
{
    const char *argument = words_text(words, NULL);
    if (!words_end(words) || !argument)
        return refuse_line(error);
    g_ptr_array_add(worker->arguments, g_strdup(argument));
    return TRUE;
}

static gboolean read_start(Worker *worker, Words *words, GError **error)
{
    const char *directory = words_text(words, NULL);
    int argc = (int)worker->arguments->len;
    if (!words_end(words) || !directory || argc == 0)
        return refuse_line(error);
    if (chdir(directory) != 0)
        return fail(error, "cannot enter %s: %s; every machine needs the bots at the same path",
                    directory, g_strerror(errno));
    g_ptr_array_add(worker->arguments, NULL);
    if (!options_read(&worker->options, argc, (char **)worker->arguments->pdata, error) ||
        !start_bots(worker, error))
        return FALSE;
    worker->heartbeat_id = g_timeout_add((guint)heartbeat_ms(worker), send_heartbeat, worker);
    g_string_append(worker->output, "ready\n");
    flush(worker);
    return TRUE;
}

static gboolean find_bot(const Schedule *schedule, const char *name, guint *bot, GError **error)
{
    *bot = schedule_find_bot(schedule, name);
    return *bot != NO_ENTRANT ||
           fail(error, "it has no bot named %s; every machine needs the same bots", name);
}

static gboolean read_play(Worker *worker, Words *words, GError **error)
{
    const Schedule *schedule = &worker->options.schedule;
    WorkerJob *job = &worker->jobs[words_number(words, LIMIT_ARENA_JOBS - 1)];
    guint64 id = words_number(words, G_MAXUINT64);
    ScheduledMatch scheduled = {.number = words_number(words, G_MAXUINT64)};
    scheduled.round = (guint)words_number(words, G_MAXUINT);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const char *name = words_text(words, NULL) ?: "";
        scheduled.seeds[seat] = words_number(words, G_MAXUINT64);
        if (!find_bot(schedule, name, &scheduled.bots[seat], error))
            return FALSE;
    }
    Board opening = board_start(schedule->rules);
    while (words->rest)
        words->is_malformed |= board_try(&opening, words_next(words)) != NULL;
    if (!words_end(words) || job->is_playing || opening.outcome != OUTCOME_OPEN)
        return refuse_line(error);
    match_clear(&job->match);
    job->match = schedule_start_match(schedule, &scheduled, id, opening);
    job->is_playing = TRUE;
    job->sent_notes_bytes = 0;
    return match_runner_start(worker->runner, &scheduled, &job->match, error);
}

static gboolean read_line(Worker *worker, char *line, GError **error)
{
    Words words = {.rest = line};
    const char *word = words_next(&words);
    if (worker->runner && strcmp(word, "play") == 0)
        return read_play(worker, &words, error);
    if (!worker->runner && strcmp(word, "argument") == 0)
        return read_argument(worker, &words, error);
    if (!worker->runner && strcmp(word, "start") == 0)
        return read_start(worker, &words, error);
    return refuse_line(error);
}

static gboolean on_input(int fd, GIOCondition condition, void *data)
{
    Worker *worker = data;
    char bytes[LIMIT_BOT_PIPE_BYTES];
    ssize_t length = read(fd, bytes, sizeof bytes);
    worker->is_done = length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
    if (worker->is_done && !worker->runner)
        fail(&worker->failure, "its input ended before the settings came; the launcher must pass "
                               "standard input on, which ssh -n does not");
    g_string_append_len(worker->input, bytes, MAX(length, 0));
    size_t offset = 0;
    for (char *line; !worker->failure && (line = lines_next(worker->input, &offset));)
        read_line(worker, line, &worker->failure);
    g_string_erase(worker->input, 0, (gssize)offset);
    if (!worker->failure && worker->input->len > 2 * LIMIT_WORKER_LINE_BYTES)
        refuse_line(&worker->failure);
    return G_SOURCE_CONTINUE;
}

/* The terminal of `ssh -t` would echo the coordinator's lines, and cut the long ones. */
static void quieten_terminal(void)
{
    struct termios modes;
    if (tcgetattr(STDIN_FILENO, &modes) != 0)
        return;
    modes.c_lflag &= ~(tcflag_t)(ECHO | ICANON);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

static void worker_free(Worker *worker)
{
    /* The bots' last output is still to be sent. */
    g_clear_pointer(&worker->runner, match_runner_free);
    flush(worker);
    g_clear_pointer(&worker->reactor, reactor_free);
    g_clear_handle_id(&worker->flush_id, g_source_remove);
    g_clear_handle_id(&worker->heartbeat_id, g_source_remove);
    for (WorkerJob *job = worker->jobs; job < worker->jobs + LIMIT_ARENA_JOBS; job++) {
        g_clear_handle_id(&job->hold_id, g_source_remove);
        g_string_free(job->held_end, TRUE);
        match_clear(&job->match);
    }
    options_clear(&worker->options);
    g_ptr_array_unref(worker->arguments);
    g_string_free(worker->input, TRUE);
    g_string_free(worker->output, TRUE);
    g_clear_error(&worker->failure);
    g_free(worker);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

static Worker *worker_new(void)
{
    Worker *worker = g_new0(Worker, 1);
    worker->arguments = g_ptr_array_new_with_free_func(g_free);
    worker->input = g_string_new(NULL);
    worker->output = g_string_new(NULL);
    pthread_mutex_init(&worker->write_lock, NULL);
    for (WorkerJob *job = worker->jobs; job < worker->jobs + LIMIT_ARENA_JOBS; job++)
        *job = (WorkerJob){.worker = worker, .held_end = g_string_new(NULL)};
    return worker;
}

int worker_run(void)
{
    log_show_only(LOG_KIND_WARNING);
    quieten_terminal();
    g_autoptr(Worker) worker = worker_new();
    /* A banner may have left its last line open. */
    g_string_append(worker->output, "\n" WORKER_GREETING " " WORKER_VERSION);
    words_put_text(worker->output, g_get_host_name(), -1);
    g_string_append_c(worker->output, '\n');
    flush(worker);

    guint input_id = g_unix_fd_add(STDIN_FILENO, G_IO_IN, on_input, worker);
    while (!worker->is_done && !worker->failure)
        g_main_context_iteration(NULL, TRUE);
    g_source_remove(input_id);
    if (!worker->failure)
        return EXIT_SUCCESS;
    g_string_append(worker->output, "failed");
    words_put_text(worker->output, worker->failure->message, -1);
    g_string_append_c(worker->output, '\n');
    return EXIT_FAILURE;
}
