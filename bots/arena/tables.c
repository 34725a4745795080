#include "bots/arena/tables.h"

#include "base/table.h"
#include "bots/arena/conclusions.h"
#include "tournament/report.h"

#include <math.h>
#include <string.h>

#define COUNT "%" G_GUINT64_FORMAT
#define CELL_COLUMNS 4
#define LEAST_NAME_COLUMNS 8

static void add_estimate(Table *table, const BotResults *results, EloEstimate estimate)
{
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
    g_autofree EloEstimate *ratings = scores_ratings(scores);
    g_autoptr(Table) table = table_new("bot", ">Elo", ">95% interval", ">score", ">played", ">wins",
                                       ">losses", ">ties", ">forfeits", NULL);
    for (guint i = 0; i < scores->schedule->n_bots; i++) {
        BotResults results = scores_of(scores, ranking[i]);
        table_add(table, "%s", scores->schedule->bots[ranking[i]].name);
        add_estimate(table, &results, ratings[ranking[i]]);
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
            add_estimate(table, &results, pairs_estimate(&results.pairs));
            table_add(table, "%.1f%%", 100 * pairs_estimate(&results.pairs).superiority);
            table_add(table, "%.0f/%.0f/%.0f/%.0f/%.0f", floor(pairs[0]), floor(pairs[1]),
                      floor(pairs[2]), floor(pairs[3]), floor(pairs[4]));
        }
    }
    table_render(table, out);
}

static void append_ranking(GString *out, const Scores *scores, const GArray *standings)
{
    g_autofree EloEstimate *ratings = scores_ratings(scores);
    /* A knockout has too few pairings to rate anyone. */
    gboolean shows_elo = scores->schedule->format != TOURNAMENT_KNOCKOUT;
    g_autoptr(Table) table = table_new(">rank", "bot", ">points", ">wins-losses-ties",
                                       shows_elo ? ">Elo" : NULL, ">+/-", NULL);
    for (guint i = 0; i < standings->len; i++) {
        const TournamentStanding *standing = STANDING(standings, i);
        const Tally *tally = &standing->tally;
        const EloEstimate *rating = &ratings[standing->entrant];
        table_add(table, "%u", i + 1);
        table_add(table, "%s", scores->schedule->bots[standing->entrant].name);
        table_add(table, "%s", points_text(standing->points).text);
        table_add(table, COUNT "-" COUNT "-" COUNT, tally->wins, tally->losses, tally->ties);
        if (!shows_elo)
            continue;
        table_add(table, "%s", elo_text(rating->elo).text);
        if (rating->low <= -ELO_UNBOUNDED || rating->high >= ELO_UNBOUNDED)
            table_add(table, "inf");
        else
            table_add(table, "%.0f", (rating->high - rating->low) / 2);
    }
    table_render(table, out);
}

/* The columns go by rank, and long names are cut. Too large a field gets none. */
static void append_shares(GString *out, const Scores *scores, const guint *ranking)
{
    const Schedule *schedule = scores->schedule;
    int room = TEXT_COLUMNS - (int)strlen("16 ") - CELL_COLUMNS * (int)schedule->n_bots;
    int width = 0;
    for (guint bot = 0; bot < schedule->n_bots; bot++)
        width = MAX(width, (int)strlen(schedule->bots[bot].name));
    if (room < MIN(width, LEAST_NAME_COLUMNS))
        return;
    width = MIN(width, room);
    g_string_append_printf(
        out, "\nEach bot's share of the points against the bot of each rank, in %%\n   %*s", width,
        "");
    for (guint column = 0; column < schedule->n_bots; column++)
        g_string_append_printf(out, "%*u", CELL_COLUMNS, column + 1);
    for (guint row = 0; row < schedule->n_bots; row++) {
        g_string_append_printf(out, "\n%2u %-*.*s", row + 1, width, width,
                               schedule->bots[ranking[row]].name);
        for (guint column = 0; column < schedule->n_bots; column++) {
            Tally tally = scores_between(scores, ranking[row], ranking[column]).tally;
            if (tally.played)
                g_string_append_printf(out, "%*.0f", CELL_COLUMNS, 100 * tally_score(&tally));
            else
                g_string_append_printf(out, "%*s", CELL_COLUMNS, ".");
        }
    }
    g_string_append_c(out, '\n');
}

static void append_bracket(GString *out, const Tournament *tournament)
{
    guint round = 0;
    for (guint i = 0; i < tournament_n_pairings(tournament); i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        guint winner = tournament_pairing_winner(tournament, pairing);
        if (winner == NO_ENTRANT)
            continue;
        if (pairing->round > round)
            g_string_append_printf(out, "%sRound %u\n", round ? "" : "\n", pairing->round);
        round = pairing->round;
        g_string_append_printf(out, "  %s ", tournament_name_of(tournament, winner));
        guint loser = pairing->entrants[winner == pairing->entrants[0]];
        const Tally *tally = &pairing->tally;
        double ties = (double)tally->ties / 2;
        if (loser == NO_ENTRANT)
            g_string_append(out, "had a bye\n");
        else if (tally->wins == tally->losses)
            g_string_append_printf(out, "tied %s\n    and went on as the better seed\n",
                                   tournament_name_of(tournament, loser));
        else
            g_string_append_printf(
                out, "beat %s %s-%s\n", tournament_name_of(tournament, loser),
                points_text((double)MAX(tally->wins, tally->losses) + ties).text,
                points_text((double)MIN(tally->wins, tally->losses) + ties).text);
    }
}

static gboolean fits_terminal(const char *text)
{
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        if (strcspn(line, "\n") > TEXT_COLUMNS)
            return FALSE;
    }
    return TRUE;
}

void tables_append(GString *out, const Scores *scores)
{
    g_autoptr(GArray) standings = scores_standings(scores);
    guint ranking[LIMIT_ARENA_BOTS] = {0};
    for (guint i = 0; i < standings->len; i++)
        ranking[i] = STANDING(standings, i)->entrant;
    if (conclusions_are_detailed(scores->schedule)) {
        gsize start = out->len;
        append_standings(g_string_append_c(out, '\n'), scores, ranking);
        append_cross_table(g_string_append_c(out, '\n'), scores, ranking);
        append_pairings(g_string_append_c(out, '\n'), scores, ranking);
        if (fits_terminal(out->str + start))
            return;
        g_string_truncate(out, start);
    }
    append_ranking(g_string_append_c(out, '\n'), scores, standings);
    if (scores->schedule->format == TOURNAMENT_KNOCKOUT)
        append_bracket(out, contest_record(scores->contest)->tournament);
    else if (scores->schedule->format != TOURNAMENT_GAUNTLET)
        append_shares(out, scores, ranking);
}
