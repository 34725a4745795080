/* The names and addresses that may not play. */
#pragma once

#include <glib.h>

/* A ban's target as it is kept: a name, a numeric address, or a network such as 192.0.2.0/24. A
 * port after an address is dropped. NULL if the text is none of these. */
char *ban_target_parse(const char *text, GError **error);

typedef struct BanList BanList;

BanList *ban_list_new(void);
void ban_list_free(BanList *bans);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BanList, ban_list_free)

/* These take what ban_target_parse() gave. */
void ban_list_add(BanList *bans, const char *target);
void ban_list_remove(BanList *bans, const char *target);

gboolean ban_list_has_name(const BanList *bans, const char *name);
/* The address is numeric, or NULL for none. */
gboolean ban_list_has_address(const BanList *bans, const char *address);
