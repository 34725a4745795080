#include "bots/arena/saved_settings.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define BOTS_LINE 1
#define FIRST_RELEASE_LINES 6
/* What the first release's runs had, and did not write down. */
#define FIRST_RELEASE_REST "\n--format round-robin\nno --clock\nno --openings"

/* A folder goes by its name, so that the submissions may be moved. */
static char *describe_bot(const Entrant *bot)
{
    g_autofree char *strategy = text_escape(bot->strategy, -1);
    GString *text = g_string_new(NULL);
    if (bot->folder)
        g_string_printf(text, "--bot %s=(the folder %s)", bot->name, bot->folder);
    else
        g_string_printf(text, "--bot %s=%s", bot->name, strategy);
    g_autofree char *directory = text_escape(bot->directory ?: "", -1);
    g_autofree char *turn_time = duration_format(bot->turn_time_ms);
    g_autofree char *clock = time_control_format(&bot->clock);
    if (bot->directory)
        g_string_append_printf(text, " --set %s:dir=%s", bot->name, directory);
    if (bot->turn_time_ms)
        g_string_append_printf(text, " --set %s:turn-time=%s", bot->name, turn_time);
    if (bot->clock.base_ms)
        g_string_append_printf(text, " --set %s:clock=%s", bot->name, clock);
    return g_string_free(text, FALSE);
}

static void append_option(GString *out, const char *name, gboolean is_given, char *taken_value)
{
    g_autofree char *value = taken_value;
    if (is_given)
        g_string_append_printf(out, "\n--%s %s", name, value);
    else
        g_string_append_printf(out, "\nno --%s", name);
}

static char *describe_openings(const GPtrArray *openings)
{
    guint64 hash = 0;
    for (guint i = 0; openings && i < openings->len; i++) {
        size_t size = 0;
        const guint8 *bytes = g_bytes_get_data(openings->pdata[i], &size);
        hash = hash_extend(hash, size);
        for (size_t at = 0; at < size; at++)
            hash = hash_extend(hash, bytes[at]);
    }
    return g_strdup_printf("with %u openings, and the checksum %08x", openings ? openings->len : 0,
                           (guint32)hash);
}

/* Where the plan is fixed, --matches is left out, so that a run can be made longer. */
static char *describe_format(const Schedule *schedule)
{
    TournamentRules rules = schedule_tournament_rules(schedule);
    GString *text = g_string_new(tournament_format_name(rules.format));
    if (rules.format == TOURNAMENT_SWISS)
        g_string_append_printf(text, " --rounds %u",
                               tournament_count_rounds(&rules, schedule->n_bots));
    if (!schedule_has_fixed_plan(schedule))
        g_string_append_printf(text, " --matches %" G_GUINT64_FORMAT, rules.matches);
    return g_string_free(text, FALSE);
}

char *saved_settings_describe(const Schedule *schedule)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "--game %s", schedule->rules->name);
    for (guint i = 0; i < schedule->n_bots; i++) {
        g_autofree char *bot = describe_bot(&schedule->bots[i]);
        g_string_append_printf(out, "%c%s", i ? ' ' : '\n', bot);
    }
    append_option(out, "turn-time", schedule->turn_time_ms != 0,
                  duration_format(schedule->turn_time_ms));
    g_string_append_printf(out, "\n--opening-plies %d", (int)schedule->opening_plies);
    append_option(out, "sprt", schedule->has_sprt,
                  g_strdup_printf("%g,%g", schedule->sprt.elo0, schedule->sprt.elo1));
    g_string_append_printf(out, "\n--seed %" G_GUINT64_FORMAT, schedule->seed);
    append_option(out, "format", TRUE, describe_format(schedule));
    append_option(out, "clock", schedule->clock.base_ms != 0,
                  time_control_format(&schedule->clock));
    append_option(out, "openings", schedule->openings != NULL,
                  describe_openings(schedule->openings));
    return g_string_free(out, FALSE);
}

static gboolean refuse(const char *saved, const char *given, GError **error)
{
    return fail(error, "\n  it has:   %s\n  you gave: %s", saved, given);
}

/* The bot whose name begins this part of the saved line, or NO_ENTRANT. */
static guint find_saved_bot(const Schedule *schedule, const char *rest)
{
    const char *start = g_str_has_prefix(rest, "--bot ") ? rest + strlen("--bot ") : rest;
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    return schedule_find_bot(schedule, name);
}

/* A command may hold any words, so the line is matched against the bots and not parsed. */
static gboolean adopt_bots(Schedule *schedule, const char *rest, guint *n_saved, GError **error)
{
    /* These have a part of their own: a gauntlet's challenger, and the two bots of a test. */
    guint n_fixed = schedule->has_sprt ? 2 : schedule->format == TOURNAMENT_GAUNTLET;
    for (*n_saved = 0; *rest; ++*n_saved) {
        guint found = *n_saved < n_fixed ? *n_saved : find_saved_bot(schedule, rest);
        gboolean is_given = found != NO_ENTRANT && found >= *n_saved;
        g_autofree char *given =
            is_given ? describe_bot(&schedule->bots[found]) : g_strdup("no such bot");
        const char *after = is_given && g_str_has_prefix(rest, given) ? rest + strlen(given) : NULL;
        if (!after || (*after && !g_str_has_prefix(after, " --bot "))) {
            g_autofree char *saved =
                g_strndup(rest, (strstr(rest, " --bot ") ?: strchr(rest, '\0')) - rest);
            gboolean is_name_taken =
                is_given && schedule->bots[found].folder && strstr(saved, "=(the folder ");
            g_autofree char *advised = g_strconcat(
                given, is_name_taken ? "; if that folder is new, rename it" : NULL, NULL);
            return refuse(saved, advised, error);
        }
        Entrant bot = schedule->bots[found];
        for (; found > *n_saved; found--)
            schedule->bots[found] = schedule->bots[found - 1];
        schedule->bots[found] = bot;
        rest = after + (*after != '\0');
    }
    if (*n_saved == schedule->n_bots || schedule_has_fixed_plan(schedule))
        return TRUE;
    g_autofree char *saved = g_strdup_printf("no bot %s, and only a round robin or a gauntlet can "
                                             "gain one",
                                             schedule->bots[*n_saved].name);
    g_autofree char *given = describe_bot(&schedule->bots[*n_saved]);
    return refuse(saved, given, error);
}

gboolean saved_settings_adopt(Schedule *schedule, const char *saved, guint *n_saved_bots,
                              GError **error)
{
    g_auto(GStrv) written = g_strsplit(saved, "\n", -1);
    g_autofree char *whole = g_strconcat(
        saved, g_strv_length(written) == FIRST_RELEASE_LINES ? FIRST_RELEASE_REST : "", NULL);
    g_autofree char *asked = saved_settings_describe(schedule);
    g_auto(GStrv) then = g_strsplit(whole, "\n", -1);
    g_auto(GStrv) now = g_strsplit(asked, "\n", -1);
    if (g_strv_length(then) != g_strv_length(now))
        return refuse("settings that this version does not know", now[0], error);
    if (strcmp(then[0], now[0]) != 0)
        return refuse(then[0], now[0], error);
    if (!adopt_bots(schedule, then[BOTS_LINE], n_saved_bots, error))
        return FALSE;
    /* From the end, since --openings also changes --opening-plies. */
    for (guint line = g_strv_length(now) - 1; line > BOTS_LINE; line--) {
        if (strcmp(then[line], now[line]) != 0)
            return refuse(then[line], now[line], error);
    }
    return TRUE;
}
