#include "bots/arena/report.h"

#include "bots/arena/conclusions.h"
#include "bots/arena/tables.h"

#include <math.h>
#include <string.h>

#define COUNT "%" G_GUINT64_FORMAT
#define PROGRESS_LEADERS 4

/* The matches that tied pairings of a knockout have added to the plan so far. */
static guint64 count_play_offs(const Scores *scores)
{
    const Tournament *tournament = contest_record(scores->contest)->tournament;
    const TournamentRules *rules = tournament_rules(tournament);
    guint64 count = 0;
    for (guint i = 0; rules->format == TOURNAMENT_KNOCKOUT && i < tournament_n_pairings(tournament);
         i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        guint64 length = pairing->n_results + tournament_matches_left(tournament, pairing);
        count += length - MIN(length, rules->matches);
    }
    return count;
}

/* The ratio drifts at a steady rate, so its share of the bound predicts the end of a test. */
static guint64 expected_total(const Scores *scores)
{
    double total = (double)(schedule_n_matches(scores->schedule) + count_play_offs(scores));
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
    const TournamentRecord *record = contest_record(scores->contest);
    if (schedule->plays_by_rounds)
        g_string_append_printf(note, "  round %u/%u", tournament_record_round(record),
                               tournament_record_n_rounds(record));
    g_autoptr(GArray) standings = scores_standings(scores);
    for (guint i = 0; i < MIN(schedule->n_bots, PROGRESS_LEADERS); i++) {
        const TournamentStanding *standing = STANDING(standings, i);
        g_string_append_printf(note, "  %s %.1f%%", schedule->bots[standing->entrant].name,
                               100 * tally_score(&standing->tally));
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
        if (out->len - line_start + 1 + strlen(*word) >= TEXT_COLUMNS) {
            line_start = out->len + 1;
            g_string_append(out, "\n ");
        }
        g_string_append_printf(out, "%s%s", out->len > line_start ? " " : "", *word);
    }
    g_string_append_c(out, '\n');
}

static void append_heading(GString *out, const Scores *scores)
{
    const Schedule *schedule = scores->schedule;
    g_autoptr(GString) text = g_string_new(schedule->rules->name);
    if (!conclusions_are_detailed(schedule))
        g_string_append_printf(text, ", %s", tournament_format_name(schedule->format));
    g_string_append_printf(text, ", seed " COUNT ": " COUNT " played, %s" COUNT " distinct",
                           schedule->seed, scores->played,
                           distinct_is_exact(scores->matches_seen) ? "" : "about ",
                           scores_distinct(scores));
    if (scores->played && conclusions_are_detailed(schedule))
        g_string_append_printf(text, "; the first player scored %.1f%%",
                               100 * tally_score(&scores->first_seat));
    append_paragraph(out, "", text->str);
    if (schedule->has_sprt)
        g_string_append_printf(out, "SPRT %g,%g: %s, with LLR %+.2f (it decides at +/-%.2f)\n",
                               schedule->sprt.elo0, schedule->sprt.elo1,
                               sprt_verdict_name(scores->verdict), scores->llr, sprt_bound());
}

char *report_text(const Scores *scores)
{
    GString *out = g_string_new(NULL);
    append_heading(out, scores);
    tables_append(out, scores);
    g_string_append_c(out, '\n');

    g_auto(GStrv) warnings = conclusions_warnings(scores);
    for (char **warning = warnings; *warning; warning++)
        append_paragraph(out, "Warning:", *warning);
    g_auto(GStrv) sentences = conclusions_summary(scores);
    for (char **sentence = sentences; *sentence; sentence++)
        append_paragraph(out, "", *sentence);
    return g_string_free(out, FALSE);
}
