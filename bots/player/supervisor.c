#include "bots/player/supervisor.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* From here to fork_command(), the code runs in the fork of a program with threads: system calls
 * only. */

/* Returns whether there were any. A list that is cut short is read again in the next round. */
static gboolean kill_children(void)
{
    char list[4096];
    int fd = open("/proc/thread-self/children", O_RDONLY);
    if (fd < 0)
        return FALSE;
    ssize_t length = read(fd, list, sizeof list);
    close(fd);
    pid_t pid = 0;
    gboolean found = FALSE;
    for (ssize_t i = 0; i < length; i++) {
        if (list[i] != ' ') {
            pid = pid * 10 + (list[i] - '0');
        } else if (pid > 0) {
            found |= kill(pid, SIGKILL) == 0;
            pid = 0;
        }
    }
    return found;
}

/* Returns whether any child is left. If the command has ended, its group gets that signal. */
static gboolean reap(pid_t *command, int socket, int group_signal)
{
    siginfo_t ended = {0};
    while (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0) {
        if (!ended.si_pid)
            return TRUE;
        /* Until the command is reaped, its id cannot pass to a stranger's group. */
        if (ended.si_pid == *command)
            kill(-*command, group_signal);
        int status = 0;
        if (waitpid(ended.si_pid, &status, 0) == *command) {
            send(socket, &status, sizeof status, MSG_NOSIGNAL);
            *command = 0;
        }
        ended.si_pid = 0;
    }
    return FALSE;
}

static void await_children(pid_t *command, int socket, int deaths_fd, int timeout_ms)
{
    gint64 until_ms = g_get_monotonic_time() / 1000 + timeout_ms;
    struct pollfd watched = {.fd = deaths_fd, .events = POLLIN};
    struct signalfd_siginfo death;
    while (reap(command, socket, 0) &&
           poll(&watched, 1, (int)MAX(until_ms - g_get_monotonic_time() / 1000, 0)) > 0 &&
           read(deaths_fd, &death, sizeof death) > 0)
        continue;
}

G_NORETURN static void supervise(pid_t command, int socket, int grace_ms)
{
    socket = dup2(socket, STDIN_FILENO);
    closefrom(socket + 1);
    sigset_t deaths;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    struct pollfd watched[] = {{.fd = socket, .events = POLLIN},
                               {.fd = signalfd(-1, &deaths, SFD_NONBLOCK), .events = POLLIN}};
    while (reap(&command, socket, grace_ms ? SIGTERM : SIGKILL) && !watched[0].revents) {
        struct signalfd_siginfo death;
        if (poll(watched, G_N_ELEMENTS(watched), -1) > 0 && watched[1].revents &&
            read(watched[1].fd, &death, sizeof death) < 0)
            break;
    }
    if (command && grace_ms) {
        kill(-command, SIGTERM);
        kill(-command, SIGCONT);
    }
    if (grace_ms)
        await_children(&command, socket, watched[1].fd, grace_ms);
    if (command)
        kill(-command, SIGKILL);
    /* Each death hands us the next generation. */
    while (kill_children() && wait(NULL) > 0)
        continue;
    _exit(EXIT_SUCCESS);
}

/* GLib's child stays behind as the supervisor, and its own child goes on to the exec. */
static void fork_command(void *data)
{
    const Supervisor *inner = data;
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    /* A signal for our process group or our name must leave the supervisor to do its work. */
    setsid();
    prctl(PR_SET_NAME, "bot-supervisor");
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t command = fork();
    if (command < 0)
        _exit(EXIT_FAILURE);
    if (command > 0)
        supervise(command, inner->socket, inner->grace_ms);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigemptyset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
}

gboolean supervisor_start(Supervisor *supervisor, const char *directory, char **argv,
                          char **environment, const int fds[3], GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "%s", g_strerror(errno));
    Supervisor inner = {.socket = ends[1], .grace_ms = supervisor->grace_ms};
    gboolean started = g_spawn_async_with_fds(
        directory, argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, fork_command,
        &inner, &supervisor->pid, fds[0], fds[1], fds[2], error);
    close(ends[1]);
    if (started)
        supervisor->socket = ends[0];
    else
        close(ends[0]);
    return started;
}

gboolean supervisor_await_status(const Supervisor *supervisor, int timeout_ms, int *status)
{
    struct pollfd watched = {.fd = supervisor->socket, .events = POLLIN};
    if (poll(&watched, 1, timeout_ms) <= 0)
        return FALSE;
    /* If the supervisor itself was killed, the command went with it. */
    if (recv(supervisor->socket, status, sizeof *status, MSG_DONTWAIT) != sizeof *status)
        *status = W_EXITCODE(0, SIGKILL);
    return TRUE;
}

void supervisor_stop(const Supervisor *supervisor)
{
    shutdown(supervisor->socket, SHUT_WR);
}

void supervisor_finish(const Supervisor *supervisor)
{
    supervisor_stop(supervisor);
    while (waitpid(supervisor->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(supervisor->socket);
}
