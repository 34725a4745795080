/* status, kick and drain. */
#include "base/duration.h"
#include "base/table.h"
#include "daemon/control_socket.h"
#include "tools/ctl/ctl.h"

#include <stdio.h>

static void put_node(JsonWriter *json, const char *key, JsonNode *node);

static void put_members(JsonWriter *json, JsonObject *object)
{
    g_autoptr(GList) keys = json_object_get_members(object);
    for (const GList *key = keys; key; key = key->next)
        put_node(json, key->data, json_object_get_member(object, key->data));
}

/* The daemon's answers hold no fractions. */
static void put_node(JsonWriter *json, const char *key, JsonNode *node)
{
    if (JSON_NODE_HOLDS_OBJECT(node)) {
        json_open_object(json, key);
        put_members(json, json_node_get_object(node));
        json_close(json);
    } else if (JSON_NODE_HOLDS_ARRAY(node)) {
        JsonArray *array = json_node_get_array(node);
        json_open_array(json, key);
        for (guint i = 0; i < json_array_get_length(array); i++)
            put_node(json, NULL, json_array_get_element(array, i));
        json_close(json);
    } else if (json_node_get_value_type(node) == G_TYPE_BOOLEAN) {
        json_put_bool(json, key, json_node_get_boolean(node));
    } else if (json_node_get_value_type(node) == G_TYPE_INT64) {
        json_put_int(json, key, json_node_get_int(node));
    } else {
        json_put_text(json, key, json_node_get_string(node));
    }
}

static void print_as_json(JsonObject *answer)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    put_members(json, answer);
    json_print(json);
}

static long number(JsonObject *answer, const char *key)
{
    return (long)json_object_get_int_member_with_default(answer, key, 0);
}

static void print_online(JsonObject *answer)
{
    JsonArray *online = json_object_get_array_member(answer, "online");
    guint n_listed = json_array_get_length(online);
    if (n_listed == 0)
        return;
    g_autoptr(Table) table = table_new("online", "state", "address", NULL);
    for (guint i = 0; i < n_listed; i++) {
        JsonObject *player = json_array_get_object_element(online, i);
        table_add(table, "%s", json_object_get_string_member(player, "name"));
        table_add(table, "%s", json_object_get_string_member(player, "state"));
        table_add(table, "%s",
                  json_object_get_string_member_with_default(player, "address", "") ?: "");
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
    if (number(answer, "held_seats") > 0)
        printf("players who may still come back to a match: %ld\n", number(answer, "held_seats"));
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
    g_autoptr(JsonWriter) json = json_begin(NULL);
    put_members(json, answer);
    json_put_text(json, "state_dir", invocation->state_dir);
    if (has_totals)
        ctl_json_put_totals(json, &totals);
    json_print(json);
    return has_totals;
}

void ctl_print_sent_away(const char *whom, long n_connections, long n_held_seats)
{
    if (n_connections > 0)
        printf("closed %ld connection%s of %s\n", n_connections, n_connections == 1 ? "" : "s",
               whom);
    if (n_held_seats > 0)
        printf("gave up %ld place%s kept for %s\n", n_held_seats, n_held_seats == 1 ? "" : "s",
               whom);
}

gboolean ctl_kick(const Invocation *invocation, GError **error)
{
    const char *name = invocation->arguments[0];
    if (!control_check_name(name, error))
        return FALSE;
    g_autofree char *request = g_strconcat("kick ", name, NULL);
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, request, error);
    if (!answer)
        return FALSE;
    if (invocation->json)
        print_as_json(answer);
    else
        ctl_print_sent_away(name, number(answer, "connections"), number(answer, "held_seats"));
    return TRUE;
}

gboolean ctl_drain(const Invocation *invocation, GError **error)
{
    g_autofree char *limit =
        invocation->timeout_ms >= 0 ? duration_format(invocation->timeout_ms) : NULL;
    g_autofree char *request = limit ? g_strconcat("drain-within ", limit, NULL)
                                     : g_strdup(invocation->cancel ? "cancel-drain" : "drain");
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, request, error);
    if (!answer)
        return FALSE;
    if (invocation->json) {
        print_as_json(answer);
    } else if (invocation->cancel) {
        puts("not draining: noughtsd starts matches as usual");
    } else {
        printf("draining: noughtsd starts no more matches, and exits when the live ones (%ld) "
               "are over\n",
               number(answer, "live_count"));
        if (limit)
            printf("after %s it saves those that are left for its next start, and exits\n", limit);
    }
    return TRUE;
}
