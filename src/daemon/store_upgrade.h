/* Upgrading a store of an older release, with the progress in the log and told to systemd. */
#pragma once

#include <glib.h>

gboolean daemon_upgrade_store(const char *state_dir, GError **error);
