#include "bots/arena/resume.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "store/reader.h"

#define SETTINGS_NOTE "arena-terms"
#define SEED_NOTE "arena-seed"
#define ELSEWHERE "choose another --state-dir"

/* All that decides the results, one option a line. --matches is not among them, so that a run can
 * be made longer. */
static char *describe_settings(const Schedule *schedule)
{
    GString *settings = g_string_new(NULL);
    g_string_append_printf(settings, "--game %s\n", schedule->rules->name);
    for (guint i = 0; i < schedule->n_bots; i++) {
        g_autofree char *strategy = text_escape(schedule->bots[i].strategy, -1);
        g_string_append_printf(settings, "--bot %s=%s%c", schedule->bots[i].name, strategy,
                               i + 1 < schedule->n_bots ? ' ' : '\n');
    }
    g_autofree char *turn_time = duration_format(schedule->turn_time_ms);
    if (schedule->turn_time_ms)
        g_string_append_printf(settings, "--turn-time %s\n", turn_time);
    else
        g_string_append(settings, "no --turn-time\n");
    g_string_append_printf(settings, "--opening-plies %d\n", (int)schedule->opening_plies);
    if (schedule->has_sprt)
        g_string_append_printf(settings, "--sprt %g,%g\n", schedule->sprt.elo0,
                               schedule->sprt.elo1);
    else
        g_string_append(settings, "no --sprt\n");
    g_string_append_printf(settings, "--seed %" G_GUINT64_FORMAT, schedule->seed);
    return g_string_free(settings, FALSE);
}

static void save_settings(Store *store, const Schedule *schedule)
{
    g_autofree char *settings = describe_settings(schedule);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, schedule->seed);
    store_set_note(store, SEED_NOTE, seed);
    store_set_note(store, SETTINGS_NOTE, settings);
}

static gboolean check_settings(const ArenaOptions *options, const char *stored, GError **error)
{
    g_autofree char *asked = describe_settings(&options->schedule);
    g_auto(GStrv) then = g_strsplit(stored, "\n", -1);
    g_auto(GStrv) now = g_strsplit(asked, "\n", -1);
    for (guint i = 0; now[i]; i++) {
        if (g_strcmp0(then[i], now[i]) != 0)
            return fail(error,
                        "%s holds a different run:\n  it has:   %s\n  you gave: %s\n"
                        "Give the same settings to resume it, or " ELSEWHERE ".",
                        options->state_dir, then[i] ? then[i] : "(nothing)", now[i]);
    }
    return TRUE;
}

static gboolean read_note(Reader *reader, const char *key, char **text, GError **error)
{
    GError *failure = NULL;
    *text = reader_note(reader, key, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

gboolean resume_check(ArenaOptions *options, GError **error)
{
    g_autoptr(Reader) reader = reader_open(options->state_dir, error);
    g_autofree char *settings = NULL;
    g_autofree char *seed = NULL;
    Totals totals;
    if (!reader || !reader_totals(reader, NULL, &totals, error) ||
        !read_note(reader, SETTINGS_NOTE, &settings, error) ||
        !read_note(reader, SEED_NOTE, &seed, error))
        return FALSE;
    if (totals.played + totals.aborted == 0)
        return TRUE;
    if (!settings || !seed)
        return fail(error, "%s holds a server's matches, not an arena's; " ELSEWHERE,
                    options->state_dir);
    if (!options->has_seed)
        options->schedule.seed = g_ascii_strtoull(seed, NULL, 10);
    if (!check_settings(options, settings, error))
        return FALSE;
    if (totals.played <= schedule_n_matches(&options->schedule))
        return TRUE;
    return fail(error,
                "the run in %s is already longer than this; give --matches %" G_GUINT64_FORMAT
                " or more, or " ELSEWHERE,
                options->state_dir,
                schedule_match(&options->schedule, totals.played - 1).round + 1);
}

static gboolean is_next_match(const Scores *scores, const Match *match)
{
    const Schedule *schedule = scores->schedule;
    ScheduledMatch scheduled = schedule_match(schedule, scores->played);
    return match_counts(match) && match->board.rules == schedule->rules &&
           name_equal(match->names[SEAT_FIRST], schedule->bots[scheduled.bots[SEAT_FIRST]].name) &&
           name_equal(match->names[SEAT_SECOND], schedule->bots[scheduled.bots[SEAT_SECOND]].name);
}

static gboolean replay(Arena *arena, GError **error)
{
    const Scores *scores = arena->scores;
    g_autoptr(Reader) reader = reader_open(arena->options->state_dir, error);
    Totals totals;
    if (!reader || !reader_totals(reader, NULL, &totals, error))
        return FALSE;
    MatchFilter filter = {.oldest_first = TRUE};
    for (;;) {
        g_autoptr(GPtrArray) page = reader_matches(reader, &filter, LIMIT_ARENA_REPLAY_ROWS, error);
        if (!page || page->len == 0)
            return page != NULL;
        for (guint i = 0; i < page->len; i++) {
            const Match *match = page->pdata[i];
            if (!is_next_match(scores, match))
                return fail(error, "match %" G_GUINT64_FORMAT " is not of this run; " ELSEWHERE,
                            match->id);
            arena_count(arena, match);
            filter.after_id = match->id;
        }
        progress_show(&arena->progress, scores->played, totals.played, "reading the saved matches");
    }
}

gboolean resume_run(Arena *arena, GError **error)
{
    const char *state_dir = arena->options->state_dir;
    arena->progress = progress_begin(0);
    gboolean replayed = replay(arena, error);
    progress_clear(&arena->progress);
    arena->n_saved = arena->n_started = arena->scores->played;
    if (!replayed)
        g_prefix_error(error, "cannot resume from %s: ", state_dir);
    else if (arena->n_saved == 0)
        save_settings(arena->store, &arena->options->schedule);
    else
        fprintf(stderr, "resuming from %s: %" G_GUINT64_FORMAT " already played\n", state_dir,
                arena->n_saved);
    return replayed;
}
