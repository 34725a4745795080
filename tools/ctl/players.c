/* player add, remove and list. */
#include "base/error.h"
#include "base/secret.h"
#include "base/table.h"
#include "daemon/control_socket.h"
#include "store/store.h"
#include "tools/ctl/ctl.h"
#include "tools/ctl/roster.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean is_own_and_empty(const char *path)
{
    struct stat status;
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    return directory && !g_dir_read_name(directory) && stat(path, &status) == 0 &&
           status.st_uid == geteuid();
}

static gboolean check_names(Store *store, char **names, gboolean is_adding, GError **error)
{
    g_autoptr(Reader) reader = store_open_reader(store, error);
    for (; *names && !*error; names++) {
        g_autofree PlayerRecord *player = reader_player(reader, *names, error);
        if (!*error)
            control_check_change(*names, player && player->registered, is_adding, error);
    }
    return !*error;
}

static void on_stored(void *data, const GError *cause)
{
    GError **outcome = data;
    g_clear_error(outcome);
    if (cause)
        fail(outcome, CONTROL_UNSAVED_FORMAT, cause->message);
}

/* The directory must hold a database, or be empty and the user's own: anywhere else, a slip would
 * give tokens that no daemon ever sees. */
static gboolean change_offline(const char *state_dir, char **names, const SecretHash *token_hashes,
                               GError **error)
{
    if (!store_exists(state_dir) && !(token_hashes && is_own_and_empty(state_dir)))
        return fail(error,
                    "noughtsd is not running with the state directory %s, which has no database; "
                    "start it once, or name its directory with --state-dir",
                    state_dir);
    Store *store = store_open(state_dir, &(StoreObserver){0}, NULL, error);
    if (!store)
        return FALSE;
    GError *outcome = NULL;
    if (check_names(store, names, token_hashes != NULL, &outcome)) {
        fail(&outcome, "the disk does not answer; the change may or may not take effect");
        store_set_registered(store, (const char *const *)names, token_hashes, on_stored, &outcome);
    }
    store_close(store, LIMIT_CONTROL_ANSWER_MS, NULL);
    if (outcome) {
        g_propagate_error(error, outcome);
        return FALSE;
    }
    fprintf(stderr, "noughtsctl: noughtsd is not running; this holds once it starts with %s\n",
            state_dir);
    return TRUE;
}

/* Registers the names with these hashes, or with none unregisters them. */
static gboolean change(const char *state_dir, char **names, const SecretHash *token_hashes,
                       GError **error)
{
    g_autoptr(GString) request = g_string_new(token_hashes ? "add" : "remove");
    for (guint i = 0; names[i]; i++) {
        g_string_append_printf(request, " %s", names[i]);
        if (token_hashes)
            g_string_append_printf(request, " %s", token_hashes[i].text);
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(JsonObject) answer = ctl_ask(state_dir, request->str, &cause);
    if (g_error_matches(cause, CTL_NO_DAEMON_ERROR, 0))
        return change_offline(state_dir, names, token_hashes, error);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return answer != NULL;
}

static void print_changed(const Invocation *invocation, char **names, const Secret *tokens)
{
    if (!invocation->json) {
        for (guint i = 0; names[i]; i++) {
            if (tokens)
                printf("%s,%s\n", names[i], tokens[i].text);
            else
                printf("%s is no longer registered\n", names[i]);
        }
        return;
    }
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "players");
    for (guint i = 0; names[i]; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "name", names[i]);
        if (tokens)
            json_put_text(json, "token", tokens[i].text);
        json_close(json);
    }
    json_close(json);
    json_print(json);
}

gboolean ctl_player_add(const Invocation *invocation, GError **error)
{
    g_auto(GStrv) names = roster_gather(invocation->arguments, error);
    if (!names)
        return FALSE;
    g_autofree Secret *tokens = g_new(Secret, g_strv_length(names));
    g_autofree SecretHash *token_hashes = g_new(SecretHash, g_strv_length(names));
    for (guint i = 0; names[i]; i++) {
        tokens[i] = secret_new();
        token_hashes[i] = secret_hash(tokens[i].text);
    }
    if (!change(invocation->state_dir, names, token_hashes, error))
        return FALSE;
    print_changed(invocation, names, tokens);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    return fail(error,
                "the names are registered, but their tokens could not be written (%s); remove the "
                "names and add them again",
                g_strerror(errno));
}

gboolean ctl_player_remove(const Invocation *invocation, GError **error)
{
    g_auto(GStrv) names = roster_gather(invocation->arguments, error);
    if (!names || !change(invocation->state_dir, names, NULL, error))
        return FALSE;
    print_changed(invocation, names, NULL);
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
