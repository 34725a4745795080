#include "bots/arena/conclusions.h"

#include "tournament/report.h"

#include <math.h>

#define COUNT "%" G_GUINT64_FORMAT
#define MOST_DETAILED_BOTS 5
#define MATCHES_WORTH_COMPARING 10
#define MOST_REPEAT_WARNINGS 3

EloText elo_text(double elo)
{
    EloText text;
    if (fabs(elo) >= ELO_UNBOUNDED)
        g_strlcpy(text.text, elo > 0 ? "+inf" : "-inf", sizeof text.text);
    else if (fabs(elo) < 0.05)
        g_strlcpy(text.text, "0", sizeof text.text);
    else
        g_snprintf(text.text, sizeof text.text, "%+.*f", fabs(elo) < 9.95, elo);
    return text;
}

static const char *matches_word(guint64 count)
{
    return count == 1 ? "match" : "matches";
}

static GStrv finish_list(GPtrArray *sentences)
{
    g_ptr_array_add(sentences, NULL);
    return (GStrv)g_ptr_array_free(sentences, FALSE);
}

static char *describe_sweep(const char *winner, const char *loser, guint64 played, double low)
{
    if (played == 1)
        return g_strdup_printf("%s won its only match against %s, which proves nothing.", winner,
                               loser);
    if (low <= 0)
        return g_strdup_printf("%s won all " COUNT " matches against %s, but so few could be luck.",
                               winner, played, loser);
    return g_strdup_printf("%s is stronger than %s: it won all " COUNT
                           " matches. The gap is at least %.0f Elo; without a loss or a tie, there "
                           "is no telling how much more.",
                           winner, loser, played, floor(low));
}

static char *describe_range(const EloEstimate *estimate)
{
    return g_strdup_printf("95%% interval: %s to %s", elo_text(estimate->low).text,
                           elo_text(estimate->high).text);
}

static char *compare(const Scores *scores, guint one, guint other)
{
    BotResults results = scores_between(scores, one, other);
    if (results.tally.wins < results.tally.losses)
        return compare(scores, other, one);
    const char *name = scores->schedule->bots[one].name;
    const char *rival = scores->schedule->bots[other].name;
    guint64 played = results.tally.played;
    EloEstimate estimate = pairs_estimate(&results.pairs);
    if (played == 0)
        return g_strdup_printf("%s and %s have not played each other.", name, rival);
    if (results.tally.wins == played)
        return describe_sweep(name, rival, played, estimate.low);

    g_autofree char *range = describe_range(&estimate);
    if (results.tally.ties == played)
        return g_strdup_printf("%s and %s tied every match, so neither is shown to be stronger "
                               "(%s Elo).",
                               name, rival, range);
    if (estimate.low > 0)
        return g_strdup_printf("%s is stronger than %s, by about %s Elo (%s).", name, rival,
                               elo_text(MAX(estimate.elo, 0.1)).text + 1, range);
    return g_strdup_printf("%s and %s cannot be told apart after " COUNT " %s: %s is at %s Elo "
                           "(%s). More matches would narrow that.",
                           name, rival, played, matches_word(played), name,
                           elo_text(estimate.elo).text, range);
}

/* A test such as -10,0 asks only whether anything broke. */
static const char *test_finding(const Sprt *sprt, SprtVerdict verdict)
{
    if (verdict == SPRT_BETTER)
        return sprt->elo0 < 0 ? "is not clearly worse than" : "is better than";
    return sprt->elo1 <= 0 ? "is worse than" : "is not clearly better than";
}

static char *describe_test(const Scores *scores)
{
    const Sprt *sprt = &scores->schedule->sprt;
    const char *name = scores->schedule->bots[0].name;
    const char *rival = scores->schedule->bots[1].name;
    guint64 played = scores_between(scores, 0, 1).tally.played;
    if (scores->verdict == SPRT_INCONCLUSIVE)
        return g_strdup_printf("The test is inconclusive: after " COUNT " %s it cannot tell "
                               "whether %s's lead over %s is nearer %g or %g Elo. It needs more "
                               "matches.",
                               played, matches_word(played), name, rival, sprt->elo0, sprt->elo1);
    gboolean passed = scores->verdict == SPRT_BETTER;
    return g_strdup_printf("%s %s %s: the test rules out a lead of %g Elo or %s.", name,
                           test_finding(sprt, scores->verdict), rival,
                           passed ? sprt->elo0 : sprt->elo1, passed ? "less" : "more");
}

/* The test says only which way; this says how far. */
static char *describe_lead(const Scores *scores)
{
    BotResults results = scores_between(scores, 0, 1);
    guint64 played = results.tally.played;
    if (MAX(results.tally.wins, results.tally.losses) == played)
        return g_strdup_printf("%s won all " COUNT " matches.",
                               scores->schedule->bots[results.tally.wins ? 0 : 1].name, played);
    EloEstimate estimate = pairs_estimate(&results.pairs);
    g_autofree char *range = describe_range(&estimate);
    return g_strdup_printf("After " COUNT " matches, %s is at %s Elo (%s).", played,
                           scores->schedule->bots[0].name, elo_text(estimate.elo).text, range);
}

static char *qualify(const Scores *scores, guint one, guint other, char *taken_sentence)
{
    g_autofree char *sentence = taken_sentence;
    BotResults results = scores_between(scores, one, other);
    if (!bot_results_is_mostly_repeats(&results))
        return g_steal_pointer(&sentence);
    return g_strconcat(sentence, " But their matches were mostly repeats: see the warning.", NULL);
}

gboolean conclusions_are_detailed(const Schedule *schedule)
{
    return schedule->n_bots <= MOST_DETAILED_BOTS && schedule->format == TOURNAMENT_ROUND_ROBIN &&
           !schedule->plays_by_rounds;
}

static char *describe_winner(const Scores *scores, const GArray *standings)
{
    const Entrant *bots = scores->schedule->bots;
    const TournamentStanding *first = STANDING(standings, 0);
    const TournamentStanding *second = STANDING(standings, 1);
    const char *name = bots[first->entrant].name;
    if (!scores_are_final(scores))
        return g_strdup_printf("The run is not finished; %s leads.", name);
    if (scores->schedule->format == TOURNAMENT_KNOCKOUT)
        return g_strdup_printf("The winner is %s, after a final against %s.", name,
                               bots[second->entrant].name);
    if (scores->schedule->format == TOURNAMENT_GAUNTLET)
        return g_strdup_printf("The winner is %s, by points a match.", name);
    if (first->points == second->points)
        return g_strdup_printf("The winner is %s, on tie-breaks: %s has as many points.", name,
                               bots[second->entrant].name);
    return g_strdup_printf("The winner is %s, with %s point%s.", name,
                           points_text(first->points).text, first->points == 1 ? "" : "s");
}

GStrv conclusions_summary(const Scores *scores)
{
    GPtrArray *sentences = g_ptr_array_new();
    if (scores->schedule->has_sprt) {
        g_ptr_array_add(sentences, qualify(scores, 0, 1, describe_test(scores)));
        if (scores->verdict != SPRT_INCONCLUSIVE)
            g_ptr_array_add(sentences, describe_lead(scores));
        return finish_list(sentences);
    }
    g_autoptr(GArray) standings = scores_standings(scores);
    gboolean is_detailed = conclusions_are_detailed(scores->schedule);
    for (guint i = 1; i < (is_detailed ? standings->len : 2); i++) {
        guint one = STANDING(standings, i - 1)->entrant;
        guint other = STANDING(standings, i)->entrant;
        if (is_detailed ||
            scores_between(scores, one, other).tally.played >= MATCHES_WORTH_COMPARING)
            g_ptr_array_add(sentences, qualify(scores, one, other, compare(scores, one, other)));
    }
    if (!is_detailed)
        g_ptr_array_add(sentences, describe_winner(scores, standings));
    return finish_list(sentences);
}

static void warn_of_repeats(const Scores *scores, guint one, guint other, GPtrArray *warnings)
{
    const Entrant *bots = scores->schedule->bots;
    BotResults results = scores_between(scores, one, other);
    const char *cure = scores->schedule->openings
                           ? "Add to --openings, or make the bots vary their play."
                       : bots[one].takes_openings && bots[other].takes_openings
                           ? "Raise --opening-plies, or make the bots vary their play."
                           : "Make the bots vary their play.";
    g_ptr_array_add(
        warnings,
        g_strdup_printf(
            "%s and %s played only " COUNT " distinct matches in " COUNT
            ". Repeating a match proves nothing new, so the intervals may be meaningless. %s",
            bots[one].name, bots[other].name, results.distinct, results.tally.played, cure));
}

static void warn_of_faults(const Scores *scores, guint bot, GPtrArray *warnings)
{
    const char *name = scores->schedule->bots[bot].name;
    BotResults results = scores_of(scores, bot);
    g_autoptr(GString) causes = g_string_new(NULL);
    for (Reason reason = REASON_RULES; reason < N_REASONS; reason++) {
        if (results.forfeits[reason])
            g_string_append_printf(causes, "%s%s: " COUNT, causes->len ? ", " : "",
                                   reason_name(reason), results.forfeits[reason]);
    }
    if (causes->len)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s forfeited " COUNT " of " COUNT " %s (%s).%s", name,
                                        bot_results_forfeits(&results), results.tally.played,
                                        matches_word(results.tally.played), causes->str,
                                        conclusions_are_detailed(scores->schedule)
                                            ? " Forfeits count as losses."
                                            : ""));
    if (results.overruns)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s was late on " COUNT " move%s, but "
                                        "within the margin.",
                                        name, results.overruns, results.overruns == 1 ? "" : "s"));
}

GStrv conclusions_warnings(const Scores *scores)
{
    GPtrArray *warnings = g_ptr_array_new();
    guint n_repeating = 0;
    for (guint bot = 0; bot < scores->schedule->n_bots; bot++) {
        warn_of_faults(scores, bot, warnings);
        for (guint earlier = 0; earlier < bot; earlier++) {
            BotResults results = scores_between(scores, earlier, bot);
            if (bot_results_is_mostly_repeats(&results) && ++n_repeating <= MOST_REPEAT_WARNINGS)
                warn_of_repeats(scores, earlier, bot, warnings);
        }
    }
    if (n_repeating > MOST_REPEAT_WARNINGS)
        g_ptr_array_add(warnings,
                        g_strdup_printf("In all, %u pairings played mostly repeats.", n_repeating));
    return finish_list(warnings);
}
