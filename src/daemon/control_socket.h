/* Both ends of the control socket. A connection carries one line of words and one line of JSON in
 * answer, which has an "error" text if the request failed. control_request.c lists the requests.
 * Secrets are made by noughtsctl, and only their hashes travel. */
#pragma once

#include "base/limits.h"

#include <glib.h>

/* Each returns a socket, or -1 with errno set. Listening replaces a socket left by a crash. */
int control_socket_listen(const char *state_dir);
int control_socket_connect(const char *state_dir);

char *control_socket_path(const char *state_dir);

/* As name_check(), with the name in the error. */
gboolean control_check_name(const char *name, GError **error);

/* For a change that the store refused, with its reason. */
#define CONTROL_UNSAVED_FORMAT "no name was changed: the database could not be written: %s"
