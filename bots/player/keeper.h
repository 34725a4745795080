/* Runs a command under a keeper: a small process between it and us, which kills all the command's
 * descendants once our end of a socket closes. The kernel closes that however we die, and orphans
 * fall to the keeper even if they have left the command's session. */
#pragma once

#include <glib.h>

typedef struct {
    GPid pid;
    int socket; /* Becomes readable when the command has ended. */
} Keeper;

/* `fds` are the command's standard input, output and error. */
gboolean keeper_start(Keeper *keeper, char **argv, char **environment, const int fds[3],
                      GError **error);

/* Whether the command has ended, or does within that time. Gives its wait status, once. */
gboolean keeper_await_status(const Keeper *keeper, int timeout_ms, int *status);

/* Whether every thread under the keeper sleeps, as those of a bot that waits for input do. */
gboolean keeper_is_at_rest(const Keeper *keeper);

/* Returns when all are gone. The socket is still the caller's to close. */
void keeper_finish(const Keeper *keeper);
