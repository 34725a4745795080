/* status, kick and drain. */
#include "base/table.h"
#include "daemon/control_socket.h"
#include "tools/ctl/ctl.h"

#include <stdio.h>

static JsonBuilder *builder_from(JsonObject *answer)
{
    JsonBuilder *builder = ctl_json_begin();
    g_autoptr(GList) keys = json_object_get_members(answer);
    for (const GList *key = keys; key; key = key->next) {
        json_builder_set_member_name(builder, key->data);
        json_builder_add_value(builder, json_object_dup_member(answer, key->data));
    }
    return builder;
}

static void print_as_json(JsonObject *answer)
{
    g_autoptr(JsonBuilder) builder = builder_from(answer);
    json_print_object(builder);
}

static long number(JsonObject *answer, const char *key)
{
    return (long)json_object_get_int_member(answer, key);
}

static void print_online(JsonObject *answer)
{
    JsonArray *online = json_object_get_array_member(answer, "online");
    guint n_listed = json_array_get_length(online);
    if (n_listed == 0)
        return;
    g_autoptr(Table) table = table_new("online", "state", NULL);
    for (guint i = 0; i < n_listed; i++) {
        JsonObject *player = json_array_get_object_element(online, i);
        table_add(table, "%s", json_object_get_string_member(player, "name"));
        table_add(table, "%s", json_object_get_string_member(player, "state"));
    }
    putchar('\n');
    table_print(table);
    if (number(answer, "online_count") > n_listed)
        printf("and %ld more\n", number(answer, "online_count") - n_listed);
}

static void print_status(const char *state_dir, JsonObject *answer, const Totals *totals)
{
    long up_s = number(answer, "uptime_s");
    printf("noughtsd %s, process %ld, up %ldh %02ldm %02lds%s\n",
           json_object_get_string_member(answer, "version"), number(answer, "pid"), up_s / 3600,
           up_s / 60 % 60, up_s % 60,
           json_object_get_boolean_member(answer, "draining") ? ", draining" : "");
    printf("state: %s (%s)\n", state_dir,
           json_object_get_boolean_member(answer, "healthy")
               ? "healthy"
               : "results are not reaching the disk; see the log");
    printf("connections: %ld of %ld\n", number(answer, "connections"),
           number(answer, "max_connections"));
    printf("live matches: %ld\n", number(answer, "live_count"));
    if (totals)
        ctl_print_totals(totals);
    print_online(answer);
}

/* What the daemon says is shown even if its database cannot be read, which then is the error. */
gboolean ctl_status(const Invocation *invocation, GError **error)
{
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, "status", error);
    if (!answer)
        return FALSE;
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    Totals totals;
    gboolean has_totals = reader && reader_totals(reader, NULL, &totals, error);
    if (!invocation->json) {
        print_status(invocation->state_dir, answer, has_totals ? &totals : NULL);
        return has_totals;
    }
    g_autoptr(JsonBuilder) builder = builder_from(answer);
    json_put_text(builder, "state_dir", invocation->state_dir);
    if (has_totals)
        ctl_json_put_totals(builder, &totals);
    json_print_object(builder);
    return has_totals;
}

gboolean ctl_kick(const Invocation *invocation, GError **error)
{
    const char *name = invocation->arguments[0];
    if (!control_check_name(name, error))
        return FALSE;
    g_autofree char *order = g_strconcat("kick ", name, NULL);
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, order, error);
    if (!answer)
        return FALSE;
    long n_closed = number(answer, "connections");
    if (invocation->json)
        print_as_json(answer);
    else
        printf("closed %ld connection%s of %s\n", n_closed, n_closed == 1 ? "" : "s", name);
    return TRUE;
}

gboolean ctl_drain(const Invocation *invocation, GError **error)
{
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, "drain", error);
    if (!answer)
        return FALSE;
    if (invocation->json)
        print_as_json(answer);
    else
        printf("draining: noughtsd starts no more matches, and exits when the live ones (%ld) "
               "are over\n",
               number(answer, "live_count"));
    return TRUE;
}
