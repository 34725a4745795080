#include "model/ban_list.h"

#include "base/address.h"
#include "base/error.h"
#include "base/name.h"
#include "base/text.h"

#include <gio/gio.h>
#include <string.h>

#define MAPPED_PREFIX "::ffff:"

struct BanList {
    GHashTable *names;
    GHashTable *networks; /* Target to GInetAddressMask. */
};

char *ban_target_parse(const char *text, GError **error)
{
    if (name_is_well_formed(text))
        return name_check(text, error) ? g_strdup(text) : NULL;
    /* The log shows an address with its port, and that is where an operator copies it from. */
    Address address;
    gboolean has_port = !g_hostname_is_ip_address(text) && !strchr(text, '/') &&
                        address_parse(text, 0, &address, NULL);
    const char *host = has_port ? address.host : text;
    if (g_str_has_prefix(host, MAPPED_PREFIX) && strchr(host, '.'))
        host += strlen(MAPPED_PREFIX);
    g_autoptr(GInetAddressMask) network = g_inet_address_mask_new_from_string(host, NULL);
    if (network)
        return g_inet_address_mask_to_string(network);
    g_autofree char *quoted = text_quote(text, -1);
    fail(error,
         "%s is not a name of letters and digits, a numeric address such as 192.0.2.7, or a "
         "network such as 192.0.2.0/24",
         quoted);
    return NULL;
}

BanList *ban_list_new(void)
{
    BanList *bans = g_new(BanList, 1);
    bans->names = g_hash_table_new_full(name_hash, name_equal, g_free, NULL);
    bans->networks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    return bans;
}

void ban_list_free(BanList *bans)
{
    g_hash_table_unref(bans->names);
    g_hash_table_unref(bans->networks);
    g_free(bans);
}

void ban_list_add(BanList *bans, const char *target)
{
    GInetAddressMask *network =
        name_is_well_formed(target) ? NULL : g_inet_address_mask_new_from_string(target, NULL);
    if (network)
        g_hash_table_insert(bans->networks, g_strdup(target), network);
    else
        g_hash_table_add(bans->names, g_strdup(target));
}

void ban_list_remove(BanList *bans, const char *target)
{
    g_hash_table_remove(bans->names, target);
    g_hash_table_remove(bans->networks, target);
}

gboolean ban_list_has_name(const BanList *bans, const char *name)
{
    return g_hash_table_contains(bans->names, name);
}

static gboolean holds_address(void *target, void *network, void *address)
{
    return g_inet_address_mask_matches(network, address);
}

gboolean ban_list_has_address(const BanList *bans, const char *address)
{
    if (!address || g_hash_table_size(bans->networks) == 0)
        return FALSE;
    g_autofree char *without_zone = g_strndup(address, strcspn(address, "%"));
    g_autoptr(GInetAddress) parsed = g_inet_address_new_from_string(without_zone);
    return parsed && g_hash_table_find(bans->networks, holds_address, parsed);
}
