#include "bots/arena/report.h"

#include "base/table.h"
#include "bots/arena/conclusions.h"

#include <math.h>
#include <string.h>

#define COUNT "%" G_GUINT64_FORMAT
#define TEXT_COLUMNS 79
#define PROGRESS_LEADERS 4

/* The ratio drifts at a steady rate, so its share of the bound predicts the end of a test. */
static guint64 expected_total(const Scores *scores)
{
    double total = (double)schedule_n_matches(scores->schedule);
    double share = fabs(scores->llr) / sprt_bound();
    return (guint64)(share > 0 ? MIN(total, (double)scores->played / share) : total);
}

void report_progress(const Scores *scores, Progress *progress)
{
    if (!progress_is_due(progress))
        return;
    const Schedule *schedule = scores->schedule;
    g_autoptr(GString) note = g_string_new(NULL);
    if (schedule->has_sprt)
        g_string_append_printf(note, "  LLR %+.2f/%.2f", scores->llr, sprt_bound());
    guint ranking[LIMIT_ARENA_BOTS];
    scores_rank(scores, ranking);
    for (guint i = 0; i < MIN(schedule->n_bots, PROGRESS_LEADERS); i++) {
        BotResults results = scores_of(scores, ranking[i]);
        g_string_append_printf(note, "  %s %.1f%%", schedule->bots[ranking[i]].name,
                               100 * tally_score(&results.tally));
    }
    progress_show(progress, scores->played, expected_total(scores), COUNT " played%s",
                  scores->played, note->str);
}

static void append_paragraph(GString *out, const char *prefix, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    gsize line_start = out->len;
    g_string_append(out, prefix);
    for (char **word = words; *word; word++) {
        if (out->len - line_start + 1 + strlen(*word) > TEXT_COLUMNS) {
            line_start = out->len + 1;
            g_string_append(out, "\n ");
        }
        g_string_append_printf(out, "%s%s", out->len > line_start ? " " : "", *word);
    }
    g_string_append_c(out, '\n');
}

static void add_estimate(Table *table, const BotResults *results)
{
    EloEstimate estimate = pairs_estimate(&results->pairs);
    const Tally *tally = &results->tally;
    gboolean is_sweep = tally->played > 0 && MAX(tally->wins, tally->losses) == tally->played;
    if (is_sweep)
        table_add(table, "%s", elo_text(tally->wins ? estimate.high : estimate.low).text);
    else
        table_add(table, "%s", elo_text(estimate.elo).text);
    table_add(table, "%s to %s", elo_text(estimate.low).text, elo_text(estimate.high).text);
}

static void append_standings(GString *out, const Scores *scores, const guint *ranking)
{
    g_autoptr(Table) table = table_new("bot", ">Elo", ">95% interval", ">score", ">played", ">wins",
                                       ">losses", ">ties", ">forfeits", NULL);
    for (guint i = 0; i < scores->schedule->n_bots; i++) {
        BotResults results = scores_of(scores, ranking[i]);
        table_add(table, "%s", scores->schedule->bots[ranking[i]].name);
        add_estimate(table, &results);
        table_add(table, "%.1f%%", 100 * tally_score(&results.tally));
        table_add(table, COUNT, results.tally.played);
        table_add(table, COUNT, results.tally.wins);
        table_add(table, COUNT, results.tally.losses);
        table_add(table, COUNT, results.tally.ties);
        table_add(table, COUNT, bot_results_forfeits(&results));
    }
    table_render(table, out);
}

static void append_cross_table(GString *out, const Scores *scores, const guint *ranking)
{
    const Schedule *schedule = scores->schedule;
    g_auto(GStrv) headings = g_new0(char *, schedule->n_bots + 2);
    headings[0] = g_strdup("wins-losses-ties");
    for (guint i = 0; i < schedule->n_bots; i++)
        headings[i + 1] = g_strconcat(">", schedule->bots[ranking[i]].name, NULL);
    g_autoptr(Table) table = table_new_from_list((const char *const *)headings);
    for (guint row = 0; row < schedule->n_bots; row++) {
        table_add(table, "%s", schedule->bots[ranking[row]].name);
        for (guint column = 0; column < schedule->n_bots; column++) {
            Tally tally = scores_between(scores, ranking[row], ranking[column]).tally;
            if (row == column)
                table_add(table, ".");
            else
                table_add(table, COUNT "-" COUNT "-" COUNT, tally.wins, tally.losses, tally.ties);
        }
    }
    table_render(table, out);
}

static void append_pairings(GString *out, const Scores *scores, const guint *ranking)
{
    const Schedule *schedule = scores->schedule;
    g_autoptr(Table) table =
        table_new("pairing", ">Elo", ">95% interval", ">LOS", ">pairs 0/0.5/1/1.5/2", NULL);
    for (guint i = 0; i < schedule->n_bots; i++) {
        for (guint j = i + 1; j < schedule->n_bots; j++) {
            BotResults results = scores_between(scores, ranking[i], ranking[j]);
            const double *pairs = results.pairs.counts;
            table_add(table, "%s v %s", schedule->bots[ranking[i]].name,
                      schedule->bots[ranking[j]].name);
            add_estimate(table, &results);
            table_add(table, "%.1f%%", 100 * pairs_estimate(&results.pairs).superiority);
            table_add(table, "%.0f/%.0f/%.0f/%.0f/%.0f", floor(pairs[0]), floor(pairs[1]),
                      floor(pairs[2]), floor(pairs[3]), floor(pairs[4]));
        }
    }
    table_render(table, out);
}

static void append_summary(GString *out, const Scores *scores)
{
    const Schedule *schedule = scores->schedule;
    g_string_append_printf(out, "%s, seed " COUNT ": " COUNT " played, %s" COUNT " distinct",
                           schedule->rules->name, schedule->seed, scores->played,
                           distinct_is_exact(scores->matches_seen) ? "" : "about ",
                           scores_distinct(scores));
    if (scores->played)
        g_string_append_printf(out, "; the first seat scored %.1f%%",
                               100 * tally_score(&scores->first_seat));
    g_string_append_c(out, '\n');
    if (schedule->has_sprt)
        g_string_append_printf(out, "SPRT %g,%g: %s, with LLR %+.2f (it decides at +/-%.2f)\n",
                               schedule->sprt.elo0, schedule->sprt.elo1,
                               sprt_verdict_name(scores->verdict), scores->llr, sprt_bound());
}

char *report_text(const Scores *scores)
{
    guint ranking[LIMIT_ARENA_BOTS];
    scores_rank(scores, ranking);
    GString *out = g_string_new(NULL);
    append_summary(out, scores);
    append_standings(g_string_append_c(out, '\n'), scores, ranking);
    append_cross_table(g_string_append_c(out, '\n'), scores, ranking);
    append_pairings(g_string_append_c(out, '\n'), scores, ranking);
    g_string_append_c(out, '\n');

    g_auto(GStrv) warnings = conclusions_warnings(scores);
    for (char **warning = warnings; *warning; warning++)
        append_paragraph(out, "Warning:", *warning);
    g_auto(GStrv) sentences = conclusions_summary(scores);
    for (char **sentence = sentences; *sentence; sentence++)
        append_paragraph(out, "", *sentence);
    return g_string_free(out, FALSE);
}
