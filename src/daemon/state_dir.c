#include "daemon/state_dir.h"

#include <glib.h>
#include <string.h>

char *state_dir_default(void)
{
    /* systemd joins several directories with colons. */
    const char *given = g_getenv("STATE_DIRECTORY");
    if (given && *given)
        return g_strndup(given, strcspn(given, ":"));
    return g_build_filename(g_get_user_state_dir(), "noughts", NULL);
}
