#include "bots/arena/resume.h"

#include "base/error.h"
#include "base/progress.h"
#include "bots/arena/saved_settings.h"
#include "store/tournaments.h"

#define SETTINGS_NOTE "arena-terms"
#define SEED_NOTE "arena-seed"
#define ORDER_NOTE "arena-order"
#define BY_ROUNDS "rounds"
#define ELSEWHERE "choose another --state-dir"

static void save_settings(Store *store, const Schedule *schedule)
{
    g_autofree char *settings = saved_settings_describe(schedule);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, schedule->seed);
    store_set_note(store, SEED_NOTE, seed);
    store_set_note(store, ORDER_NOTE, schedule->plays_by_rounds ? BY_ROUNDS : "pairings");
    store_set_note(store, SETTINGS_NOTE, settings);
}

static gboolean read_note(Reader *reader, const char *key, char **text, GError **error)
{
    GError *failure = NULL;
    *text = reader_note(reader, key, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

/* The first release stored no tournament, and played its pairings in turn. */
static guint64 count_longest_pairing(const TournamentRecord *record, guint64 played, guint n_bots)
{
    if (!record || !record->tournament)
        return (played - 1) / MAX(bot_pair_number(0, n_bots), 1) + 1;
    guint64 longest = 0;
    for (guint i = 0; i < tournament_n_pairings(record->tournament); i++)
        longest = MAX(longest, tournament_pairing(record->tournament, i)->n_results);
    return longest;
}

static gboolean check_length(const ArenaOptions *options, Reader *reader, guint64 played,
                             guint n_saved_bots, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(TournamentRecord) record = reader_tournament(reader, ARENA_TOURNAMENT, TRUE, &cause);
    if (cause)
        return fail(error, "%s", cause->message);
    guint64 longest = count_longest_pairing(record, played, n_saved_bots);
    return !schedule_has_fixed_plan(&options->schedule) || longest <= options->schedule.matches ||
           fail(error,
                "the run in %s is already longer than this; give --matches %" G_GUINT64_FORMAT
                " or more, or " ELSEWHERE,
                options->state_dir, longest);
}

gboolean resume_check(ArenaOptions *options, GError **error)
{
    g_autoptr(Reader) reader = reader_open(options->state_dir, error);
    g_autofree char *settings = NULL;
    g_autofree char *seed = NULL;
    g_autofree char *order = NULL;
    Totals totals;
    if (!reader || !reader_totals(reader, NULL, &totals, error) ||
        !read_note(reader, SETTINGS_NOTE, &settings, error) ||
        !read_note(reader, SEED_NOTE, &seed, error) ||
        !read_note(reader, ORDER_NOTE, &order, error))
        return FALSE;
    if (totals.played + totals.aborted == 0)
        return TRUE;
    if (!settings || !seed)
        return fail(error, "%s holds a server's matches, not an arena's; " ELSEWHERE,
                    options->state_dir);
    if (!options->has_seed)
        options->schedule.seed = g_ascii_strtoull(seed, NULL, 10);
    options->schedule.plays_by_rounds = g_strcmp0(order, BY_ROUNDS) == 0;
    g_autoptr(GError) difference = NULL;
    guint n_saved_bots = 0;
    if (!saved_settings_adopt(&options->schedule, settings, &n_saved_bots, &difference))
        return fail(
            error,
            "%s holds a different run:%s\nGive the same settings to resume it, or " ELSEWHERE ".",
            options->state_dir, difference->message);
    return check_length(options, reader, totals.played, n_saved_bots, error);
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
            ScheduledMatch scheduled;
            if (!match_counts(match) || match->board.rules != scores->schedule->rules ||
                !contest_take_saved(scores->contest, match, &scheduled))
                return fail(error, "match %" G_GUINT64_FORMAT " is not of this run; " ELSEWHERE,
                            match->id);
            arena_count(arena, &scheduled, match);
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
    else
        save_settings(arena->store, &arena->options->schedule);
    if (replayed && arena->n_saved > 0)
        fprintf(stderr, "resuming from %s: %" G_GUINT64_FORMAT " already played\n", state_dir,
                arena->n_saved);
    return replayed;
}
