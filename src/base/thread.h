/* Threads that leave signals to the program's main one. */
#pragma once

#include <pthread.h>

/* Starts a named thread with every signal blocked. Returns 0, or the errno of the failure. */
int thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data);

/* Waits for the thread's end until a time on CLOCK_MONOTONIC. Returns 0 if it has ended. */
int thread_join_until(pthread_t thread, const struct timespec *deadline);
