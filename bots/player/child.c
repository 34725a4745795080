#include "bots/player/child.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "bots/player/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define SHELL_CHARACTERS "|&;<>()$`*?[~#\n"
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
/* One look could fall between two processes' turns to run. */
#define LOOKS_AT_REST 3
#define LOOK_INTERVAL_MS 10

typedef struct {
    ReactorWatch watch;
    Child *child;
} Source;

struct Child {
    ChildSettings settings;
    gint64 started_at_us;
    Keeper keeper;
    int input_fd;
    Source *stdout_source; /* These two are NULL once they have ended. */
    Source *stderr_source;
    Source *status_source;
    GString *output;
    gboolean has_ended;
    int status;
};

static void source_free(Source *source)
{
    reactor_retire(&source->watch);
}

/* Returns 0 if there is nothing to read just now, or ever again. */
static size_t read_some(Source **source, char *bytes, size_t size)
{
    ssize_t length = *source ? read((*source)->watch.fd, bytes, size) : 0;
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
        g_clear_pointer(source, source_free);
    return (size_t)MAX(length, 0);
}

static void read_stdout(Child *child)
{
    char bytes[LIMIT_READ_BYTES];
    for (size_t length; (length = read_some(&child->stdout_source, bytes, sizeof bytes));) {
        g_string_append_len(child->output, bytes, (gssize)length);
        if (child->output->len > LIMIT_BOT_TURN_OUTPUT_BYTES)
            g_clear_pointer(&child->stdout_source, source_free);
    }
}

/* One read empties the pipe, and a flood gets no more than that in a turn. */
static void read_stderr(Child *child)
{
    char bytes[LIMIT_BOT_PIPE_BYTES];
    size_t length = read_some(&child->stderr_source, bytes, sizeof bytes);
    if (length > 0)
        stderr_log_add(child->settings.log, bytes, length);
}

static void await_end(Child *child, int timeout_ms)
{
    if (!child->has_ended)
        child->has_ended = keeper_await_status(&child->keeper, timeout_ms, &child->status);
    read_stdout(child);
    read_stderr(child);
}

void child_refresh(Child *child)
{
    await_end(child, 0);
}

static void on_ready(ReactorWatch *watch, guint32 events)
{
    Source *source = (Source *)watch;
    Child *child = source->child;
    if (source == child->stderr_source) {
        read_stderr(child);
        return;
    }
    if (source == child->stdout_source) {
        read_stdout(child);
    } else {
        child_refresh(child);
        g_clear_pointer(&child->status_source, source_free);
    }
    child->settings.changed(child->settings.data);
}

/* Takes the descriptor. */
static Source *source_new(Child *child, int fd)
{
    Source *source = g_new(Source, 1);
    *source = (Source){{.reactor = child->settings.reactor, .fd = fd, .ready = on_ready}, child};
    if (g_unix_set_fd_nonblocking(fd, TRUE, NULL) && reactor_add(&source->watch, EPOLLIN))
        return source;
    close(fd);
    g_free(source);
    return NULL;
}

/* Like a pipe, but C's stdio flushes each line that it writes there. */
static gboolean open_terminal(int ends[2])
{
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    ends[0] = posix_openpt(flags);
    if (ends[0] < 0)
        return FALSE;
    ends[1] = unlockpt(ends[0]) == 0 ? ioctl(ends[0], TIOCGPTPEER, flags) : -1;
    struct termios modes;
    if (ends[1] < 0) {
        close(g_steal_fd(&ends[0]));
    } else if (tcgetattr(ends[1], &modes) == 0) {
        cfmakeraw(&modes);
        tcsetattr(ends[1], TCSANOW, &modes);
    }
    return ends[1] >= 0;
}

/* A shell only where one is needed: it would turn a crash's signal into an exit status. */
static GStrv arguments_for(const char *command)
{
    g_auto(GStrv) words = NULL;
    if (!strpbrk(command, SHELL_CHARACTERS) && g_shell_parse_argv(command, NULL, &words, NULL) &&
        !strchr(words[0], '=')) {
        g_autofree char *found = g_find_program_in_path(words[0]);
        if (found || strchr(words[0], '/'))
            return g_steal_pointer(&words);
    }
    const char *const through_shell[] = {"/bin/sh", "-c", command, NULL};
    return g_strdupv((char **)through_shell);
}

static GStrv environment_for(const ChildSettings *settings)
{
    /* Only we may speak to the service manager. */
    GStrv environment = g_environ_unsetenv(g_get_environ(), "NOTIFY_SOCKET");
    return settings->needs_terminal ? g_environ_setenv(environment, "TERM", "dumb", TRUE)
                                    : environment;
}

static gboolean spawn(Child *child, GError **error)
{
    int in[2] = {-1, -1};
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    gboolean is_ready =
        pipe2(in, O_CLOEXEC) == 0 && g_unix_set_fd_nonblocking(in[1], TRUE, NULL) &&
        ((child->settings.needs_terminal && open_terminal(out)) || pipe2(out, O_CLOEXEC) == 0) &&
        (child->stdout_source = source_new(child, out[0])) && pipe2(err, O_CLOEXEC) == 0 &&
        (child->stderr_source = source_new(child, err[0]));
    if (!is_ready)
        fail(error, "%s", g_strerror(errno));
    child->input_fd = in[1];

    const int fds[] = {in[0], out[1], err[1]};
    g_auto(GStrv) arguments = arguments_for(child->settings.command);
    g_auto(GStrv) environment = environment_for(&child->settings);
    gboolean started = is_ready && keeper_start(&child->keeper, arguments, environment, fds, error);
    for (size_t i = 0; i < G_N_ELEMENTS(fds); i++) {
        if (fds[i] >= 0)
            close(fds[i]);
    }
    if (!started)
        return FALSE;
    child->status_source = source_new(child, fcntl(child->keeper.socket, F_DUPFD_CLOEXEC, 0));
    return child->status_source || fail(error, "there are too many open files");
}

/* The kernel takes the CR for part of the interpreter's name. */
static gboolean is_script_with_crlf(const char *command)
{
    g_auto(GStrv) arguments = arguments_for(command);
    FILE *file = fopen(arguments[0], "re");
    if (!file)
        return FALSE;
    char line[PATH_MAX];
    gboolean found = fgets(line, sizeof line, file) && g_str_has_prefix(line, "#!") &&
                     g_str_has_suffix(line, "\r\n");
    fclose(file);
    return found;
}

/* GLib's own message has curly quotes, and no cure. */
static const char *explain(const char *command, const GError *cause)
{
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT) && is_script_with_crlf(command))
        return "its #! line ends in CRLF: save it with LF line ends, or name its interpreter";
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return "No such file or directory: the program, or the interpreter on its #! line";
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES))
        return "Permission denied: make it executable with chmod +x, or name its interpreter";
    return cause->message;
}

Child *child_start(const ChildSettings *settings, GError **error)
{
    Child *child = g_new(Child, 1);
    *child = (Child){
        .settings = *settings,
        .started_at_us = g_get_monotonic_time(),
        .keeper = {.socket = -1},
        .output = g_string_new(NULL),
    };
    stderr_log_forget_tail(settings->log);
    g_autoptr(GError) cause = NULL;
    if (spawn(child, &cause))
        return child;
    g_autofree char *quoted = text_quote(settings->command, -1);
    fail(error, "cannot start %s: %s", quoted, explain(settings->command, cause));
    child_free(child);
    return NULL;
}

void child_free(Child *child)
{
    if (child->keeper.socket >= 0) {
        keeper_finish(&child->keeper);
        close(child->keeper.socket);
    }
    read_stderr(child);
    if (child->input_fd >= 0)
        close(child->input_fd);
    g_clear_pointer(&child->stdout_source, source_free);
    g_clear_pointer(&child->stderr_source, source_free);
    g_clear_pointer(&child->status_source, source_free);
    g_string_free(child->output, TRUE);
    g_free(child);
}

/* Any other early end is the bot's own crash, and so a result. */
static gboolean found_nothing_to_run(const Child *child, const char *tail)
{
    static const char complaints[] =
        "No such file|can(no|')t open|cannot find module|no module named|could not find or load|"
        "unable to access jarfile|syntax ?error|IndentationError|TabError";
    int code = child->has_ended && WIFEXITED(child->status) ? WEXITSTATUS(child->status) : 0;
    return code == STATUS_CANNOT_RUN || code == STATUS_NOT_FOUND ||
           (code != 0 && g_regex_match_simple(complaints, tail, G_REGEX_CASELESS, 0));
}

gboolean child_confirm_start(Child *child, GError **error)
{
    gint64 until_us = child->started_at_us + LIMIT_BOT_SETTLING_MS * 1000;
    int looks = 0;
    do {
        await_end(child, LOOK_INTERVAL_MS);
        looks = keeper_is_at_rest(&child->keeper) ? looks + 1 : 0;
    } while (!child->has_ended && looks < LOOKS_AT_REST && g_get_monotonic_time() < until_us);

    g_autofree char *tail = stderr_log_tail(child->settings.log);
    if (!found_nothing_to_run(child, tail))
        return TRUE;
    const char *command = child->settings.command;
    g_autofree char *quoted = text_quote(command, -1);
    g_autofree char *end = child_describe_end(child);
    gboolean lacks_path = !strchr(command, '/') && g_file_test(command, G_FILE_TEST_IS_REGULAR);
    return fail(error, "cannot start %s: it %s%s%s%s", quoted, end,
                lacks_path ? "; put ./ before a program in this directory" : "", *tail ? "\n" : "",
                g_strchomp(tail));
}

gboolean child_send(Child *child, const GString *text)
{
    ssize_t written = write(child->input_fd, text->str, text->len);
    /* A broken pipe is no news: its exit, or its silence, will tell. */
    return written == (ssize_t)text->len || (written < 0 && errno == EPIPE);
}

void child_dismiss(Child *child)
{
    close(g_steal_fd(&child->input_fd));
    gint64 until_us = g_get_monotonic_time() + LIMIT_BOT_EXIT_MS * 1000;
    while (!child->has_ended && g_get_monotonic_time() < until_us)
        await_end(child, LOOK_INTERVAL_MS);
}

GString *child_output(Child *child)
{
    return child->output;
}

gboolean child_has_closed_output(const Child *child)
{
    return !child->stdout_source;
}

gboolean child_has_ended(const Child *child)
{
    return child->has_ended;
}

gboolean child_has_succeeded(const Child *child)
{
    return child->has_ended && child->status == 0;
}

char *child_describe_end(const Child *child)
{
    if (WIFEXITED(child->status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(child->status));
    int number = WTERMSIG(child->status);
    const char *name = sigabbrev_np(number);
    return g_strdup_printf("was killed by signal %d (SIG%s, %s)", number, name ? name : "RT",
                           g_strsignal(number));
}
