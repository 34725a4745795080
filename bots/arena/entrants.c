#include "bots/arena/entrants.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "bots/player/player.h"
#include "bots/player/submissions.h"

#include <string.h>

static gboolean add_entrant(Schedule *schedule, const char *name, const char *strategy,
                            const char *folder, GError **error)
{
    if (schedule_find_bot(schedule, name) != NO_ENTRANT)
        return fail(error, "two bots are named %s; names ignore case", name);
    if (schedule->n_bots == LIMIT_ARENA_BOTS)
        return fail(error, "a run takes at most %d bots", LIMIT_ARENA_BOTS);
    Entrant *bot = &schedule->bots[schedule->n_bots++];
    *bot = (Entrant){
        .strategy = strategy, .folder = folder, .takes_openings = player_takes_openings(strategy)};
    g_strlcpy(bot->name, name, sizeof bot->name);
    return TRUE;
}

static gboolean read_bot(Schedule *schedule, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, "write NAME=STRATEGY, such as v1=exec:./mybot or rival=easy");
    g_autofree char *name = g_strndup(text, equals - text);
    return name_check(name, error) && player_check_strategy(equals + 1, schedule->rules, error) &&
           add_entrant(schedule, name, equals + 1, NULL, error);
}

static gboolean read_folders(ArenaOptions *options, GError **error)
{
    options->submissions = submissions_list(options->bots_dir, options->notes, error);
    gboolean is_read = options->submissions != NULL;
    for (guint i = 0; is_read && i < options->submissions->len; i++) {
        const Submission *submission = options->submissions->pdata[i];
        is_read = add_entrant(&options->schedule, submission->name, submission->strategy,
                              submission->title, error);
    }
    if (!is_read)
        g_prefix_error(error, "--bots: ");
    return is_read;
}

static gboolean set_directory(Entrant *bot, const char *value, GError **error)
{
    if (bot->folder)
        return fail(error, "%s is from --bots, so it runs in its own folder", bot->name);
    if (!player_is_command(bot->strategy))
        return fail(error, "%s is built in, so it has no directory", bot->name);
    bot->directory = value;
    return g_file_test(value, G_FILE_TEST_IS_DIR) || fail(error, "there is no such directory");
}

static gboolean set_turn_time(Entrant *bot, const char *value, GError **error)
{
    return cli_duration(&(CliOption){.min = 1}, value, &bot->turn_time_ms, error);
}

static gboolean set_clock(Entrant *bot, const char *value, GError **error)
{
    return time_control_parse(value, &bot->clock, error);
}

static Entrant *find_by_name_or_folder(Schedule *schedule, const char *name)
{
    guint found = schedule_find_bot(schedule, name);
    for (guint bot = 0; found == NO_ENTRANT && bot < schedule->n_bots; bot++) {
        if (g_strcmp0(schedule->bots[bot].folder, name) == 0)
            found = bot;
    }
    return found == NO_ENTRANT ? NULL : &schedule->bots[found];
}

static gboolean read_setting(Schedule *schedule, const char *text, GError **error)
{
    static const struct {
        const char *key;
        gboolean (*set)(Entrant *bot, const char *value, GError **error);
    } settings[] = {
        {.key = "dir", .set = set_directory},
        {.key = "turn-time", .set = set_turn_time},
        {.key = "clock", .set = set_clock},
    };
    const char *colon = strchr(text, ':');
    const char *equals = colon ? strchr(colon, '=') : NULL;
    if (!equals)
        return fail(error, "write NAME:KEY=VALUE, such as v1:turn-time=200ms");
    g_autofree char *name = g_strndup(text, colon - text);
    g_autofree char *key = g_strndup(colon + 1, equals - colon - 1);
    Entrant *bot = find_by_name_or_folder(schedule, name);
    g_autofree char *quoted = text_quote(bot ? key : name, -1);
    if (!bot)
        return fail(error, "no bot is named %s", quoted);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (g_ascii_strcasecmp(key, settings[i].key) == 0)
            return settings[i].set(bot, equals + 1, error);
    }
    return fail(error, "%s cannot be set: choose dir, turn-time or clock", quoted);
}

static gboolean read_each(Schedule *schedule, const char *flag, char **texts,
                          gboolean (*read_one)(Schedule *, const char *, GError **), GError **error)
{
    for (char **text = texts; text && *text; text++) {
        if (!read_one(schedule, *text, error)) {
            g_autofree char *quoted = text_quote(*text, -1);
            g_prefix_error(error, "%s %s: ", flag, quoted);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean entrants_read(ArenaOptions *options, GError **error)
{
    Schedule *schedule = &options->schedule;
    if (!read_each(schedule, "--bot", options->bot_texts, read_bot, error) ||
        (options->bots_dir && !read_folders(options, error)))
        return FALSE;
    if (schedule->n_bots < 2 && options->bots_dir)
        return fail(error,
                    "--bots has only one folder, %s, and a run needs at least two bots; if the "
                    "bots are inside that folder, name it instead",
                    schedule->bots[0].folder);
    if (schedule->n_bots < 2)
        return fail(error, "give at least two bots, each as --bot NAME=STRATEGY, or a folder of "
                           "them with --bots DIR");
    return read_each(schedule, "--set", options->set_texts, read_setting, error);
}
