#include "tui/screen/suspend.h"

#include <curses.h>
#include <glib-unix.h>
#include <sys/signalfd.h>

struct Suspender {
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
    const Suspender *suspender = data;
    endwin();
    /* The signal is still pending, and stops us here. The next picture takes the terminal back. */
    signal(SIGTSTP, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &suspender->signals, NULL);
    pthread_sigmask(SIG_BLOCK, &suspender->signals, NULL);
    return G_SOURCE_CONTINUE;
}

Suspender *suspender_new(void)
{
    struct sigaction inherited;
    g_autofree Suspender *suspender = g_new(Suspender, 1);
    sigemptyset(&suspender->signals);
    sigaddset(&suspender->signals, SIGTSTP);
    if (sigaction(SIGTSTP, NULL, &inherited) != 0 || inherited.sa_handler == SIG_IGN)
        return NULL;
    suspender->fd = signalfd(-1, &suspender->signals, SFD_CLOEXEC);
    if (suspender->fd < 0)
        return NULL;
    pthread_sigmask(SIG_BLOCK, &suspender->signals, NULL);
    signal(SIGTSTP, claim_signal);
    suspender->source = g_unix_fd_add(suspender->fd, G_IO_IN, suspend, suspender);
    return g_steal_pointer(&suspender);
}

void suspender_free(Suspender *suspender)
{
    g_source_remove(suspender->source);
    close(suspender->fd);
    signal(SIGTSTP, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &suspender->signals, NULL);
    g_free(suspender);
}
