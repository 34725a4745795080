/* A report for a terminal, and the standings for a spreadsheet. */
#include "base/table.h"
#include "tournament/report_private.h"

void tournament_list_append_text(GString *out, const GPtrArray *summaries)
{
    g_autoptr(Table) table =
        table_new("name", "game", "format", "state", ">entrants", ">round", "winner", NULL);
    for (guint i = 0; i < summaries->len; i++) {
        const TournamentSummary *summary = summaries->pdata[i];
        table_add(table, "%s", summary->terms.name);
        table_add(table, "%s", summary->terms.game->name);
        table_add(table, "%s", tournament_format_name(summary->terms.rules.format));
        table_add(table, "%s", tournament_state_name(summary->state));
        table_add(table, "%u", summary->n_entrants);
        table_add(table, "%u/%u", summary->round, summary->n_rounds);
        table_add(table, "%s", summary->winner);
    }
    table_render(table, out);
}

static void append_heading(GString *out, const TournamentRecord *record)
{
    TournamentSummary summary = report_summary(record);
    const TournamentTerms *terms = &record->terms;
    RoundProgress progress = report_round_progress(record->tournament, summary.round);
    g_string_append_printf(out, "%s: %s, %s, %" G_GUINT64_FORMAT " %s a pairing, %u %s\n",
                           terms->name, terms->game->name,
                           tournament_format_name(terms->rules.format), terms->rules.matches,
                           terms->rules.matches == 1 ? "match" : "matches", summary.n_entrants,
                           summary.n_entrants == 1 ? "entrant" : "entrants");
    if (record->state == TOURNAMENT_OPEN)
        g_string_append(out, "It is open for entries.\n");
    else if (record->state == TOURNAMENT_FINISHED)
        g_string_append_printf(out, "It has finished. The winner is %s.\n", summary.winner);
    else if (record->state == TOURNAMENT_CANCELLED)
        g_string_append(out, "It was cancelled.\n");
    else
        g_string_append_printf(out,
                               "It is running: round %u of %u, with %" G_GUINT64_FORMAT
                               " of %" G_GUINT64_FORMAT " matches ended.\n",
                               summary.round, summary.n_rounds, progress.ended, progress.total);
}

static void append_standings(GString *out, const TournamentRecord *record)
{
    g_autoptr(GArray) standings = tournament_record_standings(record);
    g_autoptr(Table) table = table_new(">rank", "name", ">points", ">played", ">wins", ">losses",
                                       ">ties", ">tie-breaks", "", NULL);
    for (guint i = 0; i < standings->len; i++) {
        const TournamentStanding *standing = &g_array_index(standings, TournamentStanding, i);
        const TournamentEntry *entry = tournament_record_entry(record, standing->entrant);
        table_add(table, "%u", i + 1);
        table_add(table, "%s", entry->name);
        table_add(table, "%s", points_text(standing->points).text);
        table_add(table, "%" G_GUINT64_FORMAT, standing->tally.played);
        table_add(table, "%" G_GUINT64_FORMAT, standing->tally.wins);
        table_add(table, "%" G_GUINT64_FORMAT, standing->tally.losses);
        table_add(table, "%" G_GUINT64_FORMAT, standing->tally.ties);
        table_add(table, "%s / %.2f", points_text(standing->first_tie_break).text,
                  standing->second_tie_break);
        table_add(table, "%s", entry->has_withdrawn ? "withdrew" : "");
    }
    if (standings->len)
        table_render(table, g_string_append_c(out, '\n'));
}

static void add_outcome(Table *table, const TournamentRecord *record, const Pairing *pairing)
{
    const Tournament *tournament = record->tournament;
    guint64 n_left = tournament_matches_left(tournament, pairing);
    guint winner = tournament_pairing_winner(tournament, pairing);
    if (pairing_is_bye(pairing))
        table_add(table, "bye");
    else if (n_left)
        table_add(table, "%" G_GUINT64_FORMAT " %s", n_left,
                  record->state == TOURNAMENT_RUNNING ? "to play" : "not played");
    else if (winner == NO_ENTRANT)
        table_add(table, "level");
    else
        table_add(table, "%s won", tournament_name_of(tournament, winner));
}

static void append_round(GString *out, const TournamentRecord *record, guint round)
{
    const Tournament *tournament = record->tournament;
    g_autoptr(Table) table = table_new("first", "score", "second", "result", NULL);
    guint end = report_first_pairing(tournament, round + 1);
    for (guint i = report_first_pairing(tournament, round); i < end; i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        table_add(table, "%s", tournament_name_of(tournament, pairing->entrants[0]));
        table_add(table, "%s-%s",
                  points_text(tournament_pairing_points(tournament, pairing, 0)).text,
                  points_text(tournament_pairing_points(tournament, pairing, 1)).text);
        table_add(table, "%s", report_entrant_name(tournament, pairing->entrants[1]) ?: "");
        add_outcome(table, record, pairing);
    }
    g_string_append_printf(out, "\nRound %u\n", round);
    table_render(table, out);
}

void tournament_report_append_text(GString *out, const TournamentReport *report)
{
    append_heading(out, report->record);
    append_standings(out, report->record);
    if (report->first_pairing < report->end_pairing)
        append_round(out, report->record, report->round);
}

/* A name has only letters and digits, so no cell needs quoting. */
void tournament_append_csv(GString *out, const TournamentRecord *record)
{
    g_autoptr(GArray) standings = tournament_record_standings(record);
    g_string_append(out, "rank,name,points,played,wins,losses,ties,byes,first_tie_break,"
                         "second_tie_break,seed,withdrawn\r\n");
    for (guint i = 0; i < standings->len; i++) {
        const TournamentStanding *standing = &g_array_index(standings, TournamentStanding, i);
        const TournamentEntry *entry = tournament_record_entry(record, standing->entrant);
        const Tally *tally = &standing->tally;
        char second_tie_break[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(second_tie_break, sizeof second_tie_break,
                        "%." G_STRINGIFY(TIE_BREAK_DECIMALS) "f", standing->second_tie_break);
        g_string_append_printf(
            out,
            "%u,%s,%s,%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT
            ",%" G_GUINT64_FORMAT ",%u,%s,%s,%u,%s\r\n",
            i + 1, entry->name, points_text(standing->points).text, tally->played, tally->wins,
            tally->losses, tally->ties, standing->byes, points_text(standing->first_tie_break).text,
            second_tie_break, standing->seeding + 1, entry->has_withdrawn ? "true" : "false");
    }
}
