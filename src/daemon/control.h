/* The Unix socket in the state directory on which noughtsctl gives orders. */
#pragma once

#include "server/server.h"

typedef struct Control Control;

/* Serves on the thread-default main context. The server's store must hold the directory's lock.
 * `drained` is called once an ordered drain is complete. */
Control *control_open(const char *state_dir, Server *server, ServerDrainedFunc drained, void *data,
                      GError **error);

/* Before server_close(). */
void control_close(Control *control);
