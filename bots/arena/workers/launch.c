#include "bots/arena/workers/launch.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "bots/arena/workers/lines.h"
#include "bots/player/supervisor.h"
#include "bots/player/watched_pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#define ERROR_LINE_BYTES 1024

typedef enum {
    PIPE_INPUT,
    PIPE_OUTPUT,
    PIPE_ERROR,
    PIPE_STATUS,
    N_PIPES,
} PipeKind;

struct Launch {
    Reactor *reactor;
    const LaunchObserver *observer;
    void *data;
    Supervisor supervisor;
    WatchedPipe *pipes[N_PIPES]; /* NULL once closed. */
    GString *input;
    GString *error_text; /* The start of a line. */
    int status;          /* -1 while the command runs. */
    gboolean is_stopping;
    Timer end_timer; /* Runs between the end of the output and the status, whichever is first. */
};

static void close_pipe(Launch *launch, PipeKind kind)
{
    g_clear_pointer(&launch->pipes[kind], watched_pipe_free);
}

static void read_errors(Launch *launch)
{
    char bytes[LIMIT_BOT_PIPE_BYTES];
    size_t length = watched_pipe_read(&launch->pipes[PIPE_ERROR], bytes, sizeof bytes);
    GString *text = g_string_append_len(launch->error_text, bytes, (gssize)length);
    if (!launch->pipes[PIPE_ERROR] || (text->len > ERROR_LINE_BYTES && length < sizeof bytes))
        g_string_append_c(text, '\n');
    size_t offset = 0;
    for (const char *line; (line = lines_next(text, &offset));) {
        g_autofree char *start = g_strndup(line, ERROR_LINE_BYTES);
        g_autofree char *readable = text_readable(start);
        if (*line && !launch->is_stopping)
            launch->observer->error_line(launch->data, readable);
    }
    g_string_erase(text, 0, (gssize)offset);
    g_string_truncate(text, MIN(text->len, ERROR_LINE_BYTES + 1));
}

static void read_output(Launch *launch)
{
    char bytes[LIMIT_BOT_PIPE_BYTES];
    size_t length = watched_pipe_read(&launch->pipes[PIPE_OUTPUT], bytes, sizeof bytes);
    if (length > 0 && !launch->is_stopping)
        launch->observer->output(launch->data, bytes, length);
}

static void read_status(Launch *launch)
{
    int status = 0;
    if (watched_pipe_read(&launch->pipes[PIPE_STATUS], &status, sizeof status) == sizeof status)
        launch->status = status;
}

static void tell_end(void *data)
{
    Launch *launch = data;
    timer_stop(&launch->end_timer);
    read_errors(launch);
    launch->observer->ended(launch->data, launch->status);
}

static void write_input(ReactorWatch *watch)
{
    Launch *launch = ((WatchedPipe *)watch)->owner;
    ssize_t written = write(watch->fd, launch->input->str, launch->input->len);
    if (written < 0 && errno != EAGAIN && errno != EINTR) {
        /* The exit or the silence that follows is reported. */
        close_pipe(launch, PIPE_INPUT);
        return;
    }
    g_string_erase(launch->input, 0, MAX(written, 0));
    reactor_modify(watch, launch->input->len ? EPOLLOUT : 0);
}

static void on_ready(ReactorWatch *watch, guint32 events)
{
    WatchedPipe *pipe = (WatchedPipe *)watch;
    Launch *launch = pipe->owner;
    if (pipe == launch->pipes[PIPE_INPUT] && (events & EPOLLERR))
        close_pipe(launch, PIPE_INPUT);
    else if (pipe == launch->pipes[PIPE_INPUT])
        write_input(watch);
    else if (pipe == launch->pipes[PIPE_OUTPUT])
        read_output(launch);
    else if (pipe == launch->pipes[PIPE_ERROR])
        read_errors(launch);
    else
        read_status(launch);

    gboolean has_exited = launch->status >= 0 || !launch->pipes[PIPE_STATUS];
    gboolean is_closed = !launch->pipes[PIPE_OUTPUT];
    if (launch->is_stopping) {
        if (!launch->pipes[PIPE_STATUS])
            launch->observer->gone(launch->data);
    } else if (has_exited && is_closed) {
        tell_end(launch);
    } else if ((has_exited || is_closed) && !timer_is_running(&launch->end_timer)) {
        timer_start(&launch->end_timer, LIMIT_BOT_EXIT_MS);
    }
}

/* Takes the descriptor. */
static gboolean watch_pipe(Launch *launch, PipeKind kind, int fd)
{
    ReactorWatch watch = {
        .reactor = launch->reactor, .fd = fd, .ready = on_ready, .flush = write_input};
    launch->pipes[kind] = watched_pipe_new(watch, kind == PIPE_INPUT ? 0 : EPOLLIN, launch);
    return launch->pipes[kind] != NULL;
}

static gboolean spawn(Launch *launch, char **argv, char **environment, GError **error)
{
    int theirs[] = {-1, -1, -1};
    gboolean is_ready = TRUE;
    for (PipeKind kind = PIPE_INPUT; kind <= PIPE_ERROR && is_ready; kind++) {
        int ends[2] = {-1, -1};
        is_ready =
            (pipe2(ends, O_CLOEXEC) == 0 && watch_pipe(launch, kind, ends[kind == PIPE_INPUT])) ||
            fail(error, "%s", g_strerror(errno));
        theirs[kind] = ends[kind != PIPE_INPUT];
    }
    is_ready =
        is_ready && supervisor_start(&launch->supervisor, NULL, argv, environment, theirs, error);
    for (size_t i = 0; i < G_N_ELEMENTS(theirs); i++) {
        if (theirs[i] >= 0)
            close(theirs[i]);
    }
    return is_ready &&
           (watch_pipe(launch, PIPE_STATUS, fcntl(launch->supervisor.socket, F_DUPFD_CLOEXEC, 0)) ||
            fail(error, "there are too many open files"));
}

Launch *launch_start(Reactor *reactor, char **argv, char **environment,
                     const LaunchObserver *observer, void *data, GError **error)
{
    Launch *launch = g_new(Launch, 1);
    *launch = (Launch){
        .reactor = reactor,
        .observer = observer,
        .data = data,
        /* Killed outright, srun would leave its job in the queue. */
        .supervisor = {.socket = -1, .grace_ms = LIMIT_WORKER_EXIT_MS},
        .input = g_string_new(NULL),
        .error_text = g_string_new(NULL),
        .status = -1,
    };
    timer_init(&launch->end_timer, reactor_timers(reactor), tell_end, launch);
    if (spawn(launch, argv, environment, error))
        return launch;
    launch_free(launch);
    return NULL;
}

GString *launch_input(Launch *launch)
{
    if (!launch->pipes[PIPE_INPUT])
        return g_string_truncate(launch->input, 0);
    reactor_queue_flush(&launch->pipes[PIPE_INPUT]->watch);
    reactor_wake(launch->reactor);
    return launch->input;
}

static void tell_gone(void *data)
{
    Launch *launch = data;
    launch->observer->gone(launch->data);
}

void launch_stop(Launch *launch)
{
    launch->is_stopping = TRUE;
    timer_stop(&launch->end_timer);
    close_pipe(launch, PIPE_INPUT);
    supervisor_stop(&launch->supervisor);
    if (!launch->pipes[PIPE_STATUS]) {
        timer_init(&launch->end_timer, reactor_timers(launch->reactor), tell_gone, launch);
        timer_start(&launch->end_timer, 0);
    }
}

void launch_close_input(Launch *launch)
{
    close_pipe(launch, PIPE_INPUT);
}

void launch_drain(Launch *launch, gint64 until_us)
{
    while (!launch->is_stopping && launch->pipes[PIPE_STATUS]) {
        struct pollfd watched[N_PIPES];
        for (PipeKind kind = 0; kind < N_PIPES; kind++) {
            const WatchedPipe *pipe = launch->pipes[kind];
            watched[kind] = (struct pollfd){.fd = pipe ? pipe->watch.fd : -1, .events = POLLIN};
        }
        gint64 left_ms = (until_us - g_get_monotonic_time()) / 1000;
        if (left_ms <= 0)
            return;
        poll(watched, N_PIPES, (int)left_ms);
        /* The status comes first, so that the last output is read after it. */
        read_status(launch);
        read_output(launch);
        read_errors(launch);
    }
}

void launch_free(Launch *launch)
{
    timer_stop(&launch->end_timer);
    close_pipe(launch, PIPE_INPUT);
    if (launch->supervisor.socket >= 0)
        supervisor_finish(&launch->supervisor);
    for (PipeKind kind = 0; kind < N_PIPES; kind++)
        close_pipe(launch, kind);
    g_string_free(launch->input, TRUE);
    g_string_free(launch->error_text, TRUE);
    g_free(launch);
}
