/* The daemon's end of the control socket, on which noughtsctl sends requests. */
#pragma once

#include "server/server.h"

typedef struct ControlServer ControlServer;

/* Serves on the thread-default main context. The server's store must hold the directory's lock.
 * `drained` is called once a requested drain is complete. */
ControlServer *control_open(const char *state_dir, Server *server, ServerDrainedFunc drained,
                            void *data, GError **error);

/* Before server_close(). */
void control_close(ControlServer *control);
