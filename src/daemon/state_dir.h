/* The default state directory. */
#pragma once

/* The StateDirectory of noughtsd.service. */
#define SYSTEM_STATE_DIR "/var/lib/noughts"

/* $STATE_DIRECTORY, else $XDG_STATE_HOME/noughts, else ~/.local/state/noughts. */
char *state_dir_default(void);
