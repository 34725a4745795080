/* player add, reissue, remove and list. */
#include "base/table.h"
#include "tools/ctl/name_list.h"
#include "tools/ctl/registrations.h"

#include <stdio.h>

static GArray *gather_names(char **arguments, GError **error)
{
    g_auto(GStrv) names = name_list_gather(arguments, error);
    if (!names)
        return NULL;
    GArray *registrations = registrations_new();
    for (char **name = names; *name; name++) {
        Registration one = {0};
        g_strlcpy(one.name, *name, sizeof one.name);
        g_array_append_val(registrations, one);
    }
    return registrations;
}

gboolean ctl_player_add(const Invocation *invocation, GError **error)
{
    g_autoptr(GArray) names = gather_names(invocation->arguments, error);
    return names && ctl_issue_secrets(invocation, REGISTRATION_ADD, names, names->len, error);
}

/* From each registered name, and each student's id that is not one, to its Registration. */
static GHashTable *index_registrations(const GArray *known)
{
    GHashTable *index = g_hash_table_new(name_hash, name_equal);
    for (guint i = 0; known && i < known->len; i++) {
        Registration *one = &g_array_index(known, Registration, i);
        g_hash_table_replace(index, one->name, one);
        if (one->id && !g_hash_table_contains(index, one->id))
            g_hash_table_insert(index, one->id, one);
    }
    return index;
}

gboolean ctl_player_reissue(const Invocation *invocation, GError **error)
{
    g_autoptr(Reader) reader = ctl_open_reader_if_any(invocation->state_dir, error);
    g_autoptr(GArray) known = reader ? reader_registrations(reader, error) : NULL;
    g_clear_pointer(&reader, reader_free);
    g_autoptr(GHashTable) index = index_registrations(known);
    g_autofree char **arguments = g_new0(char *, g_strv_length(invocation->arguments) + 1);
    for (guint i = 0; invocation->arguments[i]; i++) {
        Registration *found = g_hash_table_lookup(index, invocation->arguments[i]);
        arguments[i] = found ? found->name : invocation->arguments[i];
    }
    g_autoptr(GArray) names = *error ? NULL : gather_names(arguments, error);
    for (guint i = 0; names && i < names->len; i++) {
        Registration *one = &g_array_index(names, Registration, i);
        const Registration *found = g_hash_table_lookup(index, one->name);
        if (!found)
            continue;
        g_strlcpy(one->name, found->name, sizeof one->name);
        one->id = g_strdup(found->id);
        one->display = g_strdup(found->display);
    }
    return names && ctl_issue_secrets(invocation, REGISTRATION_REISSUE, names, names->len, error);
}

gboolean ctl_player_remove(const Invocation *invocation, GError **error)
{
    g_autoptr(GArray) names = gather_names(invocation->arguments, error);
    if (!names ||
        !ctl_change_registrations(invocation->state_dir, REGISTRATION_REMOVE, names, error))
        return FALSE;
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "players");
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_array_index(names, Registration, i).name;
        json_open_object(json, NULL);
        json_put_text(json, "name", name);
        json_close(json);
        if (!invocation->json)
            printf("%s is no longer registered\n", name);
    }
    json_close(json);
    if (invocation->json)
        json_print(json);
    return TRUE;
}

static void list_as_json(const GPtrArray *players)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "players");
    for (guint i = 0; i < players->len; i++) {
        const PlayerRecord *player = players->pdata[i];
        json_open_object(json, NULL);
        json_put_text(json, "name", player->name);
        tally_put_json(json, &player->tally);
        json_close(json);
    }
    json_close(json);
    json_print(json);
}

static void list_as_table(const GPtrArray *players)
{
    g_autoptr(Table) table = table_new("name", ">played", ">wins", ">losses", ">ties", NULL);
    for (guint i = 0; i < players->len; i++) {
        const PlayerRecord *player = players->pdata[i];
        table_add(table, "%s", player->name);
        table_add(table, "%" G_GUINT64_FORMAT, player->tally.played);
        table_add(table, "%" G_GUINT64_FORMAT, player->tally.wins);
        table_add(table, "%" G_GUINT64_FORMAT, player->tally.losses);
        table_add(table, "%" G_GUINT64_FORMAT, player->tally.ties);
    }
    table_print(table);
}

gboolean ctl_player_list(const Invocation *invocation, GError **error)
{
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    g_autoptr(GPtrArray) players = reader ? reader_registered_players(reader, error) : NULL;
    if (!players)
        return FALSE;
    if (invocation->json)
        list_as_json(players);
    else if (players->len)
        list_as_table(players);
    else
        puts("no names are registered");
    return TRUE;
}
