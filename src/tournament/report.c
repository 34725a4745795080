/* Chooses what a report lists, and writes it as JSON. */
#include "tournament/report_private.h"

PointsText points_text(double points)
{
    PointsText text;
    g_ascii_formatd(text.text, sizeof text.text, "%.15g", points);
    return text;
}

guint report_first_pairing(const Tournament *tournament, guint round)
{
    guint low = 0;
    guint high = tournament_n_pairings(tournament);
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (tournament_pairing(tournament, middle)->round < round)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void widen(TournamentReport *report, const Tournament *tournament)
{
    for (guint round = report->round; round-- > 1;) {
        guint first = report_first_pairing(tournament, round);
        if (report->end_pairing - first > LIMIT_LISTED_PAIRINGS)
            break;
        report->first_pairing = first;
    }
    for (guint round = report->round + 1; round <= tournament_round(tournament); round++) {
        guint end = report_first_pairing(tournament, round + 1);
        if (end - report->first_pairing > LIMIT_LISTED_PAIRINGS)
            break;
        report->end_pairing = end;
    }
}

TournamentReport *tournament_report_new(const TournamentRecord *record, guint round)
{
    TournamentReport *report = g_new(TournamentReport, 1);
    *report = (TournamentReport){.record = record,
                                 .round = round ?: tournament_record_round(record),
                                 .matches = g_array_new(FALSE, FALSE, sizeof(PairedMatch)),
                                 .live = g_array_new(FALSE, FALSE, sizeof(PairedMatch))};
    const Tournament *tournament = record->tournament;
    if (!tournament || report->round > tournament_round(tournament))
        return report;
    report->first_pairing = report_first_pairing(tournament, report->round);
    report->end_pairing = report_first_pairing(tournament, report->round + 1);
    if (!round)
        widen(report, tournament);
    report->most_ids = LIMIT_LISTED_MATCH_IDS / MAX(report->end_pairing - report->first_pairing, 1);
    return report;
}

void tournament_report_free(TournamentReport *report)
{
    g_array_unref(report->matches);
    g_array_unref(report->live);
    g_free(report);
}

TournamentSummary report_summary(const TournamentRecord *record)
{
    TournamentSummary summary = {.terms = record->terms,
                                 .state = record->state,
                                 .round = tournament_record_round(record),
                                 .n_rounds = tournament_record_n_rounds(record),
                                 .n_entrants = record->entries->len};
    g_strlcpy(summary.winner, tournament_record_winner(record) ?: "", sizeof summary.winner);
    return summary;
}

RoundProgress report_round_progress(const Tournament *tournament, guint round)
{
    RoundProgress progress = {0};
    guint end = tournament ? report_first_pairing(tournament, round + 1) : 0;
    for (guint i = tournament ? report_first_pairing(tournament, round) : 0; i < end; i++) {
        const Pairing *pairing = tournament_pairing(tournament, i);
        progress.ended += pairing->n_results;
        progress.total += pairing->n_results + tournament_matches_left(tournament, pairing);
    }
    return progress;
}

void tournament_summary_put_json(JsonWriter *json, const TournamentSummary *summary)
{
    const TournamentTerms *terms = &summary->terms;
    json_put_text(json, "name", terms->name);
    json_put_text(json, "game", terms->game->name);
    json_put_text(json, "format", tournament_format_name(terms->rules.format));
    json_put_text(json, "state", tournament_state_name(summary->state));
    json_put_int(json, "round", summary->round);
    json_put_int(json, "rounds", summary->n_rounds);
    json_put_text(json, "winner", *summary->winner ? summary->winner : NULL);
    json_put_int(json, "entrants", summary->n_entrants);
    json_put_int(json, "matches_per_pairing", (gint64)terms->rules.matches);
    json_put_int(json, "clock_base_ms", terms->clock.base_ms);
    json_put_int(json, "clock_increment_ms", terms->clock.increment_ms);
    json_put_int(json, "no_show_ms", terms->no_show_ms);
    json_put_int(json, "pace_ms", terms->pace_ms);
}

static void put_standings(JsonWriter *json, const TournamentRecord *record)
{
    g_autoptr(GArray) standings = tournament_record_standings(record);
    json_open_array(json, "standings");
    for (guint i = 0; i < standings->len; i++) {
        const TournamentStanding *standing = &g_array_index(standings, TournamentStanding, i);
        const TournamentEntry *entry = tournament_record_entry(record, standing->entrant);
        json_open_object(json, NULL);
        json_put_int(json, "rank", i + 1);
        json_put_text(json, "name", entry->name);
        json_put_real(json, "points", standing->points, 1);
        tally_put_json(json, &standing->tally);
        json_put_int(json, "byes", standing->byes);
        json_put_real(json, "first_tie_break", standing->first_tie_break, 1);
        json_put_real(json, "second_tie_break", standing->second_tie_break, TIE_BREAK_DECIMALS);
        json_put_int(json, "seed", standing->seeding + 1);
        json_put_bool(json, "withdrawn", entry->has_withdrawn);
        json_close(json);
    }
    json_close(json);
}

const char *report_entrant_name(const Tournament *tournament, guint entrant)
{
    return entrant == NO_ENTRANT ? NULL : tournament_name_of(tournament, entrant);
}

static void put_score(JsonWriter *json, const Tournament *tournament, const Pairing *pairing)
{
    json_put_int(json, "round", pairing->round);
    json_put_text(json, "first", report_entrant_name(tournament, pairing->entrants[0]));
    json_put_text(json, "second", report_entrant_name(tournament, pairing->entrants[1]));
    json_put_real(json, "first_points", tournament_pairing_points(tournament, pairing, 0), 1);
    json_put_real(json, "second_points", tournament_pairing_points(tournament, pairing, 1), 1);
    json_put_int(json, "played", (gint64)pairing->tally.played);
    json_put_int(json, "left", (gint64)tournament_matches_left(tournament, pairing));
    json_put_text(json, "winner",
                  report_entrant_name(tournament, tournament_pairing_winner(tournament, pairing)));
}

static int by_pairing(gconstpointer a, gconstpointer b)
{
    const PairedMatch *one = a;
    const PairedMatch *other = b;
    if (one->pairing != other->pairing)
        return one->pairing < other->pairing ? -1 : 1;
    return (one->id > other->id) - (one->id < other->id);
}

/* Writes the pairing's ids from a sorted list, and moves past them. */
static void put_ids(JsonWriter *json, const char *key, const GArray *list, guint *at, guint pairing)
{
    json_open_array(json, key);
    for (; *at < list->len && g_array_index(list, PairedMatch, *at).pairing <= pairing; ++*at) {
        if (g_array_index(list, PairedMatch, *at).pairing == pairing)
            json_put_int(json, NULL, (gint64)g_array_index(list, PairedMatch, *at).id);
    }
    json_close(json);
}

static void put_pairings(JsonWriter *json, const TournamentReport *report)
{
    const Tournament *tournament = report->record->tournament;
    guint next_match = 0;
    guint next_live = 0;
    g_array_sort(report->matches, by_pairing);
    g_array_sort(report->live, by_pairing);
    json_open_array(json, "pairings");
    for (guint i = report->first_pairing; i < report->end_pairing; i++) {
        json_open_object(json, NULL);
        put_score(json, tournament, tournament_pairing(tournament, i));
        put_ids(json, "matches", report->matches, &next_match, i);
        put_ids(json, "live", report->live, &next_live, i);
        json_close(json);
    }
    json_close(json);
    json_put_int(json, "total_pairings", tournament ? tournament_n_pairings(tournament) : 0);
}

void tournament_report_put_json(JsonWriter *json, const TournamentReport *report)
{
    TournamentSummary summary = report_summary(report->record);
    RoundProgress progress = report_round_progress(report->record->tournament, summary.round);
    tournament_summary_put_json(json, &summary);
    json_open_object(json, "progress");
    json_put_int(json, "ended", (gint64)progress.ended);
    json_put_int(json, "total", (gint64)progress.total);
    json_close(json);
    put_standings(json, report->record);
    put_pairings(json, report);
}
