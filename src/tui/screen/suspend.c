#include "tui/screen/suspend.h"

#include <curses.h>
#include <glib-unix.h>
#include <sys/signalfd.h>

struct SuspendHandler {
    sigset_t signals;
    int fd;
    guint source;
};

/* Never runs: that there is a handler keeps ncurses away from the signal. */
static void claim_signal(int number)
{
}

static gboolean suspend(int fd, GIOCondition condition, void *data)
{
    const SuspendHandler *suspend_handler = data;
    endwin();
    /* The signal is still pending, and stops us here. The next picture takes the terminal back. */
    signal(SIGTSTP, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &suspend_handler->signals, NULL);
    pthread_sigmask(SIG_BLOCK, &suspend_handler->signals, NULL);
    return G_SOURCE_CONTINUE;
}

SuspendHandler *suspend_handler_new(void)
{
    struct sigaction inherited;
    g_autofree SuspendHandler *suspend_handler = g_new(SuspendHandler, 1);
    sigemptyset(&suspend_handler->signals);
    sigaddset(&suspend_handler->signals, SIGTSTP);
    if (sigaction(SIGTSTP, NULL, &inherited) != 0 || inherited.sa_handler == SIG_IGN)
        return NULL;
    suspend_handler->fd = signalfd(-1, &suspend_handler->signals, SFD_CLOEXEC);
    if (suspend_handler->fd < 0)
        return NULL;
    pthread_sigmask(SIG_BLOCK, &suspend_handler->signals, NULL);
    signal(SIGTSTP, claim_signal);
    suspend_handler->source = g_unix_fd_add(suspend_handler->fd, G_IO_IN, suspend, suspend_handler);
    return g_steal_pointer(&suspend_handler);
}

void suspend_handler_free(SuspendHandler *suspend_handler)
{
    g_source_remove(suspend_handler->source);
    close(suspend_handler->fd);
    signal(SIGTSTP, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &suspend_handler->signals, NULL);
    g_free(suspend_handler);
}
