/* Changing names while no daemon runs, by holding the state directory's lock as one would. */
#pragma once

#include "base/secret.h"

/* As store_set_registered(), with the daemon's checks. The directory must hold a database, or be
 * empty and the user's own: anywhere else, a slip would give tokens that no daemon ever sees. */
gboolean offline_set_registered(const char *state_dir, char **names, const SecretHash *token_hashes,
                                GError **error);
