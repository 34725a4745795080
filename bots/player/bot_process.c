#include "bots/player/bot_process.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "bots/player/process_tree.h"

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
#define STATUS_SIGNALLED 128
/* One check could fall between two processes' turns to run. */
#define IDLE_CHECKS 3
#define CHECK_INTERVAL_MS 10

static void read_stdout(BotProcess *process)
{
    char bytes[LIMIT_READ_BYTES];
    for (size_t length; (length = watched_pipe_read(&process->stdout_pipe, bytes, sizeof bytes));) {
        g_string_append_len(process->output, bytes, (gssize)length);
        if (process->output->len > LIMIT_BOT_TURN_OUTPUT_BYTES)
            g_clear_pointer(&process->stdout_pipe, watched_pipe_free);
    }
    process->has_closed_output = !process->stdout_pipe;
}

/* One read empties the pipe, and a flood gets no more than that in a turn. */
static void read_stderr(BotProcess *process)
{
    char bytes[LIMIT_BOT_PIPE_BYTES];
    size_t length = watched_pipe_read(&process->stderr_pipe, bytes, sizeof bytes);
    if (length > 0)
        stderr_log_add(process->settings.log, bytes, length);
}

static void await_end(BotProcess *process, int timeout_ms)
{
    if (!process->has_ended)
        process->has_ended =
            supervisor_await_status(&process->supervisor, timeout_ms, &process->status);
    read_stdout(process);
    read_stderr(process);
}

void bot_process_refresh(BotProcess *process)
{
    await_end(process, 0);
}

static void on_ready(ReactorWatch *watch, guint32 events)
{
    WatchedPipe *watched = (WatchedPipe *)watch;
    BotProcess *process = watched->owner;
    if (watched == process->stderr_pipe) {
        read_stderr(process);
        return;
    }
    if (watched == process->stdout_pipe) {
        read_stdout(process);
    } else {
        bot_process_refresh(process);
        g_clear_pointer(&process->status_pipe, watched_pipe_free);
    }
    process->settings.changed(process->settings.data);
}

/* Takes the descriptor. */
static WatchedPipe *watch_pipe(BotProcess *process, int fd)
{
    ReactorWatch watch = {.reactor = process->settings.reactor, .fd = fd, .ready = on_ready};
    return watched_pipe_new(watch, EPOLLIN, process);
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

static gboolean find_command(const BotProcessSettings *settings, Command *command, GError **error)
{
    if (!settings->is_folder) {
        g_auto(GStrv) arguments = arguments_for(settings->command);
        programs_find_command(settings->programs, arguments, settings->directory, command);
    } else if (!programs_find_folder_command(settings->programs, settings->command, settings->log,
                                             command, error)) {
        return FALSE;
    }
    if (settings->needs_terminal)
        command->environment = g_environ_setenv(command->environment, "TERM", "dumb", TRUE);
    return TRUE;
}

/* The kernel limits each process's private memory, but neither their sum nor what they share. */
static void check_memory(void *data)
{
    BotProcess *process = data;
    if (process->has_ended)
        return;
    process->took_too_much =
        process_tree_memory_bytes(process->supervisor.pid) > process->memory_bytes;
    if (process->took_too_much)
        supervisor_stop(&process->supervisor);
    else
        timer_start(&process->memory_timer, LIMIT_SANDBOX_MEMORY_CHECK_MS);
}

static gboolean spawn(BotProcess *process, const Command *command, GError **error)
{
    int in[2] = {-1, -1};
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    gboolean is_ready =
        pipe2(in, O_CLOEXEC) == 0 && g_unix_set_fd_nonblocking(in[1], TRUE, NULL) &&
        ((process->settings.needs_terminal && open_terminal(out)) || pipe2(out, O_CLOEXEC) == 0) &&
        (process->stdout_pipe = watch_pipe(process, out[0])) && pipe2(err, O_CLOEXEC) == 0 &&
        (process->stderr_pipe = watch_pipe(process, err[0]));
    if (!is_ready)
        fail(error, "%s", g_strerror(errno));
    process->input_fd = in[1];

    const int fds[] = {in[0], out[1], err[1]};
    gboolean started =
        is_ready && supervisor_start(&process->supervisor, command->directory, command->arguments,
                                     command->environment, fds, error);
    for (size_t i = 0; i < G_N_ELEMENTS(fds); i++) {
        if (fds[i] >= 0)
            close(fds[i]);
    }
    if (!started)
        return FALSE;
    if (process->memory_bytes)
        timer_start(&process->memory_timer, LIMIT_SANDBOX_MEMORY_CHECK_MS);
    process->status_pipe =
        watch_pipe(process, fcntl(process->supervisor.socket, F_DUPFD_CLOEXEC, 0));
    return process->status_pipe || fail(error, "there are too many open files");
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

BotProcess *bot_process_start(const BotProcessSettings *settings, GError **error)
{
    g_auto(Command) command = {0};
    if (!find_command(settings, &command, error)) {
        g_prefix_error(error, "cannot start: ");
        return NULL;
    }
    BotProcess *process = g_new(BotProcess, 1);
    *process = (BotProcess){
        .settings = *settings,
        .started_at_us = g_get_monotonic_time(),
        .memory_bytes = command.memory_bytes,
        .supervisor = {.socket = -1},
        .output = g_string_new(NULL),
    };
    timer_init(&process->memory_timer, reactor_timers(settings->reactor), check_memory, process);
    stderr_log_forget_tail(settings->log);
    g_autoptr(GError) cause = NULL;
    if (spawn(process, &command, &cause))
        return process;
    g_autofree char *quoted =
        text_quote(settings->is_folder ? command.arguments[0] : settings->command, -1);
    fail(error, "cannot start %s: %s", quoted, explain(settings->command, cause));
    bot_process_free(process);
    return NULL;
}

void bot_process_free(BotProcess *process)
{
    timer_stop(&process->memory_timer);
    if (process->supervisor.socket >= 0)
        supervisor_finish(&process->supervisor);
    read_stderr(process);
    if (process->input_fd >= 0)
        close(process->input_fd);
    g_clear_pointer(&process->stdout_pipe, watched_pipe_free);
    g_clear_pointer(&process->stderr_pipe, watched_pipe_free);
    g_clear_pointer(&process->status_pipe, watched_pipe_free);
    g_string_free(process->output, TRUE);
    g_free(process);
}

/* Any other early end is the bot's own crash, and so a result. */
static gboolean found_nothing_to_run(const BotProcess *process, const char *tail)
{
    static const char complaints[] =
        "No such file|can(no|')t open|cannot find module|no module named|could not find or load|"
        "unable to access jarfile|syntax ?error|IndentationError|TabError";
    int code = process->has_ended && WIFEXITED(process->status) ? WEXITSTATUS(process->status) : 0;
    return code == STATUS_CANNOT_RUN || code == STATUS_NOT_FOUND ||
           (code != 0 && g_regex_match_simple(complaints, tail, G_REGEX_CASELESS, 0));
}

gboolean bot_process_confirm_start(BotProcess *process, GError **error)
{
    gint64 until_us = process->started_at_us + LIMIT_BOT_SETTLING_MS * 1000;
    int idle_checks = 0;
    do {
        await_end(process, CHECK_INTERVAL_MS);
        idle_checks = process_tree_is_idle(process->supervisor.pid) ? idle_checks + 1 : 0;
    } while (!process->has_ended && idle_checks < IDLE_CHECKS && g_get_monotonic_time() < until_us);

    g_autofree char *tail = stderr_log_tail(process->settings.log);
    if (!found_nothing_to_run(process, tail))
        return TRUE;
    const char *command = process->settings.command;
    g_autofree char *quoted = text_quote(command, -1);
    g_autofree char *end = bot_process_describe_end(process);
    const char *last_line = strrchr(g_strchomp(tail), '\n');
    if (process->settings.is_folder)
        return fail(error, "cannot start: it %s: %s", end, last_line ? last_line + 1 : tail);
    gboolean lacks_path = !strchr(command, '/') && g_file_test(command, G_FILE_TEST_IS_REGULAR);
    return fail(error, "cannot start %s: it %s%s%s%s", quoted, end,
                lacks_path ? "; put ./ before a program in this directory" : "", *tail ? "\n" : "",
                g_strchomp(tail));
}

gboolean bot_process_send(BotProcess *process, const GString *text)
{
    ssize_t written = write(process->input_fd, text->str, text->len);
    /* A broken pipe is no failure here: the exit or the timeout that follows is reported. */
    return written == (ssize_t)text->len || (written < 0 && errno == EPIPE);
}

gboolean bot_process_has_unread_input(const BotProcess *process)
{
    int unread = 0;
    return ioctl(process->input_fd, FIONREAD, &unread) == 0 && unread > 0;
}

void bot_process_close_input(BotProcess *process)
{
    close(g_steal_fd(&process->input_fd));
    gint64 until_us = g_get_monotonic_time() + LIMIT_BOT_EXIT_MS * 1000;
    while (!process->has_ended && g_get_monotonic_time() < until_us)
        await_end(process, CHECK_INTERVAL_MS);
}

char *bot_process_describe_end(const BotProcess *process)
{
    if (process->took_too_much)
        return g_strdup_printf("used more than its %llu MiB of memory",
                               process->memory_bytes / MIB_BYTES);
    int code = WEXITSTATUS(process->status);
    /* Bubblewrap passes a signal on as a shell does. */
    gboolean is_signal =
        process->memory_bytes && code > STATUS_SIGNALLED && code < STATUS_SIGNALLED + NSIG;
    if (WIFEXITED(process->status) && !is_signal)
        return g_strdup_printf("exited with status %d", code);
    int number = is_signal ? code - STATUS_SIGNALLED : WTERMSIG(process->status);
    const char *name = sigabbrev_np(number);
    return g_strdup_printf("was killed by signal %d (SIG%s, %s)", number, name ? name : "RT",
                           g_strsignal(number));
}
