#include "base/thread.h"

#include <signal.h>

int thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause == 0)
        pthread_setname_np(*thread, name);
    return cause;
}

int thread_join_until(pthread_t thread, const struct timespec *deadline)
{
#ifdef __SANITIZE_THREAD__
    /* ThreadSanitizer does not know the call below, and would think that the thread still runs. */
    return pthread_join(thread, NULL);
#else
    return pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, deadline);
#endif
}
