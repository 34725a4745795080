/* ban, unban and bans. */
#include "store/bans.h"

#include "base/error.h"
#include "base/table.h"
#include "daemon/control_socket.h"
#include "model/ban_list.h"
#include "tools/ctl/ctl.h"

#include <stdio.h>

static gboolean check_change(const char *state_dir, const char *target, gboolean is_banned,
                             GError **error)
{
    g_autoptr(Reader) reader = reader_open(state_dir, error);
    return reader && reader_check_ban_change(reader, target, is_banned, error);
}

static void print_change(const Invocation *invocation, const char *target, gboolean is_banned,
                         JsonObject *answer)
{
    long n_closed = answer && is_banned ? json_object_get_int_member(answer, "connections") : 0;
    long n_freed = answer && is_banned ? json_object_get_int_member(answer, "held_seats") : 0;
    if (invocation->json) {
        g_autoptr(JsonWriter) json = json_begin(NULL);
        json_put_text(json, "target", target);
        json_put_bool(json, "banned", is_banned);
        json_put_int(json, "connections", n_closed);
        json_put_int(json, "held_seats", n_freed);
        json_print(json);
        return;
    }
    printf("%s is %s\n", target, is_banned ? "banned" : "no longer banned");
    if (n_closed + n_freed > 0)
        ctl_print_sent_away(target, n_closed, n_freed);
}

static gboolean change(const Invocation *invocation, gboolean is_banned, GError **error)
{
    const char *state_dir = invocation->state_dir;
    g_autofree char *target = ban_target_parse(invocation->arguments[0], error);
    if (!target || !check_change(state_dir, target, is_banned, error))
        return FALSE;
    g_autofree char *request = g_strconcat(is_banned ? "ban " : "unban ", target, NULL);
    g_autoptr(JsonObject) answer = ctl_ask(state_dir, request, error);
    if (g_error_matches(*error, CTL_NO_DAEMON_ERROR, 0)) {
        g_clear_error(error);
        Store *store = store_open(state_dir, &(StoreObserver){0}, NULL, error);
        if (!store)
            return FALSE;
        OfflineChange offline = {0};
        store_set_banned(store, target, is_banned, offline_change_done, &offline);
        offline_change_finish(&offline, store, state_dir, error);
    }
    if (*error)
        return FALSE;
    print_change(invocation, target, is_banned, answer);
    return TRUE;
}

gboolean ctl_ban(const Invocation *invocation, GError **error)
{
    return change(invocation, TRUE, error);
}

gboolean ctl_unban(const Invocation *invocation, GError **error)
{
    return change(invocation, FALSE, error);
}

static char *format_time(gint64 ms)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(ms / SECOND_MS);
    return time ? g_date_time_format_iso8601(time) : g_strdup("");
}

gboolean ctl_bans(const Invocation *invocation, GError **error)
{
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    g_autoptr(GPtrArray) bans = reader ? reader_bans(reader, error) : NULL;
    if (!bans)
        return FALSE;
    g_autoptr(Table) table = table_new("banned", "kind", "since", NULL);
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "bans");
    for (guint i = 0; i < bans->len; i++) {
        const Ban *ban = bans->pdata[i];
        const char *kind = name_is_well_formed(ban->target) ? "name" : "address";
        g_autofree char *since = format_time(ban->banned_at_ms);
        table_add(table, "%s", ban->target);
        table_add(table, "%s", kind);
        table_add(table, "%s", since);
        json_open_object(json, NULL);
        json_put_text(json, "target", ban->target);
        json_put_text(json, "kind", kind);
        json_put_text(json, "banned_at", since);
        json_close(json);
    }
    json_close(json);
    if (invocation->json)
        json_print(json);
    else if (bans->len > 0)
        table_print(table);
    else
        puts("nothing is banned");
    return TRUE;
}
