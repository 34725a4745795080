/* Threads that leave signals to the program's main one. */
#pragma once

#include <pthread.h>

/* Starts a named thread with every signal blocked. Returns 0, or the errno of the failure. */
int thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data);
