/* The names that the two sides of a lab series go by. */
#pragma once

#include "base/cli.h"
#include "base/name.h"

#define HOST_NAME_SIZE (LIMIT_DIALECT_MESSAGE_BYTES + 1)

/* What the host calls itself to this client: the stated name, or player1 if that is NULL or empty.
 * It is never the client's own name, since most clients tell whose mark is whose by name. */
const char *lab_host_name(const char *stated, const char *client_name);

/* Parses --host-name into a char[HOST_NAME_SIZE]. */
gboolean cli_host_name(const CliOption *option, const char *text, void *field, GError **error);
