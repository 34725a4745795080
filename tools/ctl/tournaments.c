/* tournament create, start, cancel, show and list. The last two read the store. */
#include "store/tournaments.h"

#include "base/error.h"
#include "base/text.h"
#include "tools/ctl/ctl.h"

#include <stdio.h>

gboolean ctl_parse_format(const CliOption *option, const char *text, void *field, GError **error)
{
    TournamentFormat format = TOURNAMENT_SWISS;
    if (!tournament_format_parse(text, &format, error))
        return FALSE;
    *(const char **)field = tournament_format_name(format);
    return TRUE;
}

gboolean ctl_tournament_show(const Invocation *invocation, GError **error)
{
    const char *name = invocation->arguments[0];
    g_auto(TournamentCache) cache = {0};
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    g_autoptr(TournamentReport) report =
        reader ? reader_tournament_report(reader, &cache, name, 0, error) : NULL;
    if (*error)
        return FALSE;
    if (!report) {
        g_autofree char *quoted = text_quote(name, -1);
        return fail(error, "there is no tournament %s; noughtsctl tournament list shows them",
                    quoted);
    }
    if (invocation->json) {
        g_autoptr(JsonWriter) json = json_begin(NULL);
        tournament_report_put_json(json, report);
        json_print(json);
        return TRUE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    tournament_report_append_text(text, report);
    fputs(text->str, stdout);
    return TRUE;
}

/* The order's word, then the name, then the rest. With --json, it then shows the tournament. */
static gboolean send_order(const Invocation *invocation, const char *word, const char *rest,
                           GError **error)
{
    const char *name = invocation->arguments[0];
    if (!tournament_name_check(name, error))
        return FALSE;
    g_autofree char *request = g_strjoin(" ", word, name, rest, NULL);
    g_autoptr(JsonObject) answer = ctl_ask(invocation->state_dir, request, error);
    return answer && (!invocation->json || ctl_tournament_show(invocation, error));
}

gboolean ctl_tournament_create(const Invocation *invocation, GError **error)
{
    const TournamentFlags *flags = &invocation->tournament;
    const char *name = invocation->arguments[0];
    g_autofree char *terms = g_strdup_printf(
        "%s %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT "ms %" G_GINT64_FORMAT
        "ms %" G_GINT64_FORMAT "ms %" G_GINT64_FORMAT "ms",
        flags->game->name, flags->format, flags->n_rounds, flags->matches, flags->clock.base_ms,
        flags->clock.increment_ms, flags->no_show_ms, flags->pace_ms);
    if (!send_order(invocation, "create-tournament", terms, error))
        return FALSE;
    if (!invocation->json)
        printf("%s is open. Players enter with --tournament %s, or with the line: join %s\n"
               "When all are in: noughtsctl tournament start %s\n",
               name, name, name, name);
    return TRUE;
}

gboolean ctl_tournament_start(const Invocation *invocation, GError **error)
{
    const char *name = invocation->arguments[0];
    if (!send_order(invocation, "start-tournament", NULL, error))
        return FALSE;
    if (!invocation->json)
        printf("%s has started. To follow it: noughtsctl tournament show %s\n", name, name);
    return TRUE;
}

gboolean ctl_tournament_cancel(const Invocation *invocation, GError **error)
{
    if (!send_order(invocation, "cancel-tournament", NULL, error))
        return FALSE;
    if (!invocation->json)
        printf("%s is cancelled. The matches that had ended are kept.\n", invocation->arguments[0]);
    return TRUE;
}

gboolean ctl_tournament_list(const Invocation *invocation, GError **error)
{
    g_autoptr(Reader) reader = reader_open(invocation->state_dir, error);
    g_autoptr(GPtrArray) list = reader ? reader_tournaments(reader, NULL, G_MAXINT, error) : NULL;
    if (!list)
        return FALSE;
    if (!invocation->json) {
        g_autoptr(GString) text = g_string_new(list->len ? NULL : "there are no tournaments\n");
        if (list->len)
            tournament_list_append_text(text, list);
        fputs(text->str, stdout);
        return TRUE;
    }
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_open_array(json, "tournaments");
    for (guint i = 0; i < list->len; i++) {
        json_open_object(json, NULL);
        tournament_summary_put_json(json, list->pdata[i]);
        json_close(json);
    }
    json_close(json);
    json_print(json);
    return TRUE;
}
