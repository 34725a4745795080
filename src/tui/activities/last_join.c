#include "tui/activities/last_join.h"

#include "base/text_file.h"

/* The file is beside the daemon's state directory, since only the store writes inside that. */
static char *file_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "noughts-last-join", NULL);
}

void last_join_recall(Address *address, char *name)
{
    g_autofree char *path = file_path();
    g_autofree char *text = text_file_read(path, NULL);
    g_auto(GStrv) words = g_strsplit(text ? g_strstrip(text) : "", " ", 0);
    Address last;
    if (g_strv_length(words) != 2 ||
        !address_parse_host(words[0], DEFAULT_GAME_PORT, &last, NULL) ||
        !name_is_well_formed(words[1]))
        return;
    if (address)
        *address = last;
    if (name && !name_is_reserved(words[1]))
        g_strlcpy(name, words[1], NAME_SIZE);
}

void last_join_remember(const Address *address, const char *name)
{
    g_autofree char *path = file_path();
    g_autofree char *address_text = address_format(address);
    g_autofree char *line = g_strdup_printf("%s %s\n", address_text, name);
    g_mkdir_with_parents(g_get_user_state_dir(), 0700);
    g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}
