#include "bots/arena/report.h"

#include "base/json_writer.h"
#include "bots/arena/conclusions.h"

static void put_results(JsonWriter *json, const BotResults *results, EloEstimate estimate)
{
    tally_put_json(json, &results->tally);
    json_put_int(json, "forfeits", (gint64)bot_results_forfeits(results));
    json_put_int(json, "overruns", (gint64)results->overruns);
    json_put_real(json, "score", tally_score(&results->tally), 4);
    json_put_real(json, "elo", estimate.elo, 2);
    json_put_real(json, "elo_low", estimate.low, 2);
    json_put_real(json, "elo_high", estimate.high, 2);
}

static void put_standings(JsonWriter *json, const Scores *scores)
{
    g_autoptr(GArray) standings = scores_standings(scores);
    g_autofree EloEstimate *ratings = scores_ratings(scores);
    json_open_array(json, "standings");
    for (guint i = 0; i < standings->len; i++) {
        const TournamentStanding *standing = STANDING(standings, i);
        const Entrant *bot = &scores->schedule->bots[standing->entrant];
        BotResults results = scores_of(scores, standing->entrant);
        json_open_object(json, NULL);
        json_put_text(json, "name", bot->name);
        put_results(json, &results, ratings[standing->entrant]);
        json_put_int(json, "rank", i + 1);
        json_put_real(json, "points", standing->points, 1);
        json_put_int(json, "byes", standing->byes);
        json_put_text(json, "folder", bot->folder);
        json_close(json);
    }
    json_close(json);
}

static void put_pairing(JsonWriter *json, const Scores *scores, guint bot, guint opponent)
{
    BotResults results = scores_between(scores, bot, opponent);
    json_open_object(json, NULL);
    json_put_text(json, "name", scores->schedule->bots[bot].name);
    json_put_text(json, "opponent", scores->schedule->bots[opponent].name);
    EloEstimate estimate = pairs_estimate(&results.pairs);
    put_results(json, &results, estimate);
    json_put_real(json, "los", estimate.superiority, 4);
    json_put_int(json, "distinct", (gint64)results.distinct);
    json_open_array(json, "pairs");
    for (int i = 0; i < PAIR_SCORES; i++)
        json_put_int(json, NULL, (gint64)results.pairs.counts[i]);
    json_close(json);
    json_close(json);
}

static void put_sprt(JsonWriter *json, const Scores *scores)
{
    if (!scores->schedule->has_sprt) {
        json_put_null(json, "sprt");
        return;
    }
    json_open_object(json, "sprt");
    json_put_real(json, "elo0", scores->schedule->sprt.elo0, 4);
    json_put_real(json, "elo1", scores->schedule->sprt.elo1, 4);
    json_put_real(json, "llr", scores->llr, 4);
    json_put_real(json, "bound", sprt_bound(), 4);
    json_put_text(json, "verdict", sprt_verdict_name(scores->verdict));
    json_close(json);
}

static void put_words(JsonWriter *json, const Scores *scores)
{
    g_auto(GStrv) sentences = conclusions_summary(scores);
    g_autofree char *summary = g_strjoinv(" ", sentences);
    json_put_text(json, "summary", summary);
    g_auto(GStrv) warnings = conclusions_warnings(scores);
    json_open_array(json, "warnings");
    for (char **warning = warnings; *warning; warning++)
        json_put_text(json, NULL, *warning);
    json_close(json);
}

char *report_json(const Scores *scores)
{
    const Schedule *schedule = scores->schedule;
    /* As text, since most readers would round a number of 64 bits. */
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, schedule->seed);
    g_autoptr(JsonWriter) json = json_begin(NULL);
    json_put_text(json, "game", schedule->rules->name);
    json_put_text(json, "seed", seed);
    json_put_int(json, "opening_plies", (gint64)schedule->opening_plies);
    json_put_bool(json, "finished", scores_are_final(scores));
    const TournamentRecord *record = contest_record(scores->contest);
    json_put_text(json, "format", tournament_format_name(schedule->format));
    json_put_int(json, "rounds", tournament_record_n_rounds(record));
    json_put_text(json, "winner", tournament_record_winner(record));
    json_put_int(json, "played", (gint64)scores->played);
    json_put_int(json, "distinct", (gint64)scores_distinct(scores));
    json_put_bool(json, "distinct_is_exact", distinct_is_exact(scores->matches_seen));
    put_standings(json, scores);
    json_open_array(json, "pairings");
    for (guint later = 1; later < schedule->n_bots; later++) {
        for (guint earlier = 0; earlier < later; earlier++) {
            if (schedule->format == TOURNAMENT_ROUND_ROBIN ||
                scores_between(scores, earlier, later).tally.played)
                put_pairing(json, scores, earlier, later);
        }
    }
    json_close(json);
    put_sprt(json, scores);
    put_words(json, scores);
    return g_strconcat(json_end(json), "\n", NULL);
}
