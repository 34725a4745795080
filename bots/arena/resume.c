#include "bots/arena/resume.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "store/reader.h"

#define TERMS_NOTE "arena-terms"
#define SEED_NOTE "arena-seed"
#define ELSEWHERE "choose another --state-dir"

/* All that decides the results, one option a line. --matches is not among them, so that a run can
 * be made longer. */
static char *describe_terms(const Plan *plan)
{
    GString *terms = g_string_new(NULL);
    g_string_append_printf(terms, "--game %s\n", plan->rules->name);
    for (guint i = 0; i < plan->n_bots; i++) {
        g_autofree char *strategy = text_escape(plan->bots[i].strategy, -1);
        g_string_append_printf(terms, "--bot %s=%s%c", plan->bots[i].name, strategy,
                               i + 1 < plan->n_bots ? ' ' : '\n');
    }
    g_autofree char *turn_time = duration_format(plan->turn_time_ms);
    if (plan->turn_time_ms)
        g_string_append_printf(terms, "--turn-time %s\n", turn_time);
    else
        g_string_append(terms, "no --turn-time\n");
    g_string_append_printf(terms, "--opening-plies %d\n", (int)plan->opening_plies);
    if (plan->has_sprt)
        g_string_append_printf(terms, "--sprt %g,%g\n", plan->sprt.elo0, plan->sprt.elo1);
    else
        g_string_append(terms, "no --sprt\n");
    g_string_append_printf(terms, "--seed %" G_GUINT64_FORMAT, plan->seed);
    return g_string_free(terms, FALSE);
}

void resume_save_terms(Store *store, const Plan *plan)
{
    g_autofree char *terms = describe_terms(plan);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, plan->seed);
    store_set_note(store, SEED_NOTE, seed);
    store_set_note(store, TERMS_NOTE, terms);
}

static gboolean check_terms(const Options *options, const char *stored, GError **error)
{
    g_autofree char *asked = describe_terms(&options->plan);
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

gboolean resume_check(Options *options, GError **error)
{
    g_autoptr(Reader) reader = reader_open(options->state_dir, error);
    g_autofree char *terms = NULL;
    g_autofree char *seed = NULL;
    Totals totals;
    if (!reader || !reader_totals(reader, NULL, &totals, error) ||
        !read_note(reader, TERMS_NOTE, &terms, error) ||
        !read_note(reader, SEED_NOTE, &seed, error))
        return FALSE;
    if (totals.played + totals.aborted == 0)
        return TRUE;
    if (!terms || !seed)
        return fail(error, "%s holds a server's matches, not an arena's; " ELSEWHERE,
                    options->state_dir);
    if (!options->has_seed)
        options->plan.seed = g_ascii_strtoull(seed, NULL, 10);
    if (!check_terms(options, terms, error))
        return FALSE;
    if (totals.played <= plan_total(&options->plan))
        return TRUE;
    return fail(error,
                "the run in %s is already longer than this; give --matches %" G_GUINT64_FORMAT
                " or more, or " ELSEWHERE,
                options->state_dir, plan_fixture(&options->plan, totals.played - 1).round + 1);
}

static gboolean is_next_match(const Scores *scores, const Match *match)
{
    const Plan *plan = scores->plan;
    Fixture fixture = plan_fixture(plan, scores->played);
    return match_counts(match) && match->board.rules == plan->rules &&
           name_equal(match->names[SEAT_FIRST], plan->bots[fixture.bots[SEAT_FIRST]].name) &&
           name_equal(match->names[SEAT_SECOND], plan->bots[fixture.bots[SEAT_SECOND]].name);
}

static gboolean replay(Reader *reader, const Scores *scores, ResumeFunc count, void *data,
                       Progress *progress, GError **error)
{
    Totals totals;
    if (!reader_totals(reader, NULL, &totals, error))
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
            count(data, match);
            filter.after_id = match->id;
        }
        progress_show(progress, scores->played, totals.played, "reading the saved matches");
    }
}

gboolean resume_replay(const char *state_dir, const Scores *scores, ResumeFunc count, void *data,
                       GError **error)
{
    g_autoptr(Reader) reader = reader_open(state_dir, error);
    Progress progress = progress_begin(0);
    gboolean replayed = reader && replay(reader, scores, count, data, &progress, error);
    progress_clear(&progress);
    if (!replayed)
        g_prefix_error(error, "cannot resume from %s: ", state_dir);
    return replayed;
}
