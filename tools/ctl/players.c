/* player add, remove and list. */
#include "base/error.h"
#include "base/secret.h"
#include "base/table.h"
#include "base/text_file.h"
#include "core/tally_json.h"
#include "daemon/control_socket.h"
#include "tools/ctl/ctl.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ROSTER "standard input"
#define NO_BREAK_SPACE "\xc2\xa0"
#define AROUND_A_CELL " \t,;\""

static GStrv read_roster(GError **error)
{
    if (isatty(STDIN_FILENO))
        fputs("Type one name a line, then Ctrl-D.\n", stderr);
    g_autofree char *bytes = g_malloc(LIMIT_USER_FILE_BYTES + 1);
    size_t size = fread(bytes, 1, LIMIT_USER_FILE_BYTES + 1, stdin);
    if (ferror(stdin)) {
        fail(error, ROSTER ": %s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *text = text_file_decode(ROSTER, bytes, size, error);
    return text ? g_strsplit(text, "\n", -1) : NULL;
}

/* Takes off what a spreadsheet leaves around a lone cell. Empty for a comment. */
static void tidy_line(char *line)
{
    for (char *space; (space = strstr(line, NO_BREAK_SPACE));)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    const char *start = line + strspn(line, AROUND_A_CELL);
    size_t length = *start == '#' ? 0 : strlen(start);
    while (length && strchr(AROUND_A_CELL, start[length - 1]))
        length--;
    memmove(line, start, length);
    line[length] = '\0';
}

/* From the arguments, or else from the lines of standard input. */
static GPtrArray *gather_names(char **arguments, GError **error)
{
    gboolean is_roster = !arguments[0] || (g_str_equal(arguments[0], "-") && !arguments[1]);
    g_auto(GStrv) items = is_roster ? read_roster(error) : g_strdupv(arguments);
    if (!items)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(name_hash, name_equal);
    for (guint i = 0; items[i]; i++) {
        if (is_roster)
            tidy_line(items[i]);
        if (is_roster && !*items[i])
            continue;
        gboolean is_good = control_check_name(items[i], error) &&
                           (g_hash_table_add(seen, items[i]) ||
                            fail(error, "%s is given twice (names ignore case)", items[i]));
        if (!is_good) {
            if (is_roster)
                g_prefix_error(error, ROSTER ":%u: ", i + 1);
            return NULL;
        }
        g_ptr_array_add(names, g_strdup(items[i]));
    }
    if (names->len == 0)
        fail(error, "no names: give them as arguments, or one a line on " ROSTER);
    else if (names->len > LIMIT_CONTROL_NAMES)
        fail(error, "too many names: the limit is %d at a time", LIMIT_CONTROL_NAMES);
    else
        return g_steal_pointer(&names);
    return NULL;
}

/* Registers the names with these tokens, or with none opens them. */
static gboolean change(const Invocation *invocation, const GPtrArray *names, const Secret *tokens,
                       GError **error)
{
    g_autoptr(GString) order = g_string_new(tokens ? "add" : "remove");
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(order, " %s", (char *)names->pdata[i]);
        if (tokens)
            g_string_append_printf(order, " %s", secret_hash(tokens[i].text).text);
    }
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, order->str, error);
    return answer != NULL;
}

static void print_changed(const Invocation *invocation, const GPtrArray *names,
                          const Secret *tokens)
{
    if (!invocation->json) {
        for (guint i = 0; i < names->len; i++) {
            if (tokens)
                printf("%s,%s\n", (char *)names->pdata[i], tokens[i].text);
            else
                printf("%s is no longer registered\n", (char *)names->pdata[i]);
        }
        return;
    }
    g_autoptr(JsonBuilder) builder = ctl_json_begin();
    json_open_array(builder, "players");
    for (guint i = 0; i < names->len; i++) {
        json_open_object(builder, NULL);
        json_put_text(builder, "name", names->pdata[i]);
        if (tokens)
            json_put_text(builder, "token", tokens[i].text);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    json_print_object(builder);
}

gboolean ctl_player_add(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) names = gather_names(invocation->arguments, error);
    if (!names)
        return FALSE;
    g_autofree Secret *tokens = g_new(Secret, names->len);
    for (guint i = 0; i < names->len; i++)
        tokens[i] = secret_new();
    if (!change(invocation, names, tokens, error))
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
    g_autoptr(GPtrArray) names = gather_names(invocation->arguments, error);
    if (!names || !change(invocation, names, NULL, error))
        return FALSE;
    print_changed(invocation, names, NULL);
    return TRUE;
}

static void list_as_json(const GPtrArray *players)
{
    g_autoptr(JsonBuilder) builder = ctl_json_begin();
    json_open_array(builder, "players");
    for (guint i = 0; i < players->len; i++) {
        const PlayerRecord *player = players->pdata[i];
        json_open_object(builder, NULL);
        json_put_text(builder, "name", player->name);
        tally_put_json(builder, &player->tally);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    json_print_object(builder);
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
