/* Runs a command under a supervisor: a small process between it and us, which kills all the
 * command's descendants once our end of a socket closes. The kernel closes that however we die, and
 * orphans fall to the supervisor even if they have left the command's session. */
#pragma once

#include <glib.h>

typedef struct {
    GPid pid;
    int socket; /* Becomes readable when the command has ended. */
    /* Set before the start. Unless it is 0, the command gets SIGTERM and this long to end. */
    int grace_ms;
} Supervisor;

/* `fds` are the command's standard input, output and error. The directory may be NULL. */
gboolean supervisor_start(Supervisor *supervisor, const char *directory, char **argv,
                          char **environment, const int fds[3], GError **error);

/* Whether the command has ended, or does within that time. Gives its wait status, once. */
gboolean supervisor_await_status(const Supervisor *supervisor, int timeout_ms, int *status);

/* Begins to end them all. The socket reaches its end when they are gone. */
void supervisor_stop(const Supervisor *supervisor);

/* Returns when all are gone, and closes the socket. */
void supervisor_finish(const Supervisor *supervisor);
