#include "bots/arena/report.h"

#include "base/json_writer.h"
#include "bots/arena/conclusions.h"

static void put_results(JsonWriter *json, const BotResults *results)
{
    EloEstimate estimate = pairs_estimate(&results->pairs);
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
    guint ranking[LIMIT_ARENA_BOTS];
    scores_rank(scores, ranking);
    json_open_array(json, "standings");
    for (guint i = 0; i < scores->schedule->n_bots; i++) {
        BotResults results = scores_of(scores, ranking[i]);
        json_open_object(json, NULL);
        json_put_text(json, "name", scores->schedule->bots[ranking[i]].name);
        put_results(json, &results);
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
    put_results(json, &results);
    json_put_real(json, "los", pairs_estimate(&results.pairs).superiority, 4);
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
    json_put_int(json, "played", (gint64)scores->played);
    json_put_int(json, "distinct", (gint64)scores_distinct(scores));
    json_put_bool(json, "distinct_is_exact", distinct_is_exact(scores->matches_seen));
    put_standings(json, scores);
    json_open_array(json, "pairings");
    for (guint pairing = 0; pairing < schedule_n_pairings(schedule); pairing++) {
        ScheduledMatch scheduled = schedule_match(schedule, pairing);
        put_pairing(json, scores, scheduled.bots[SEAT_FIRST], scheduled.bots[SEAT_SECOND]);
    }
    json_close(json);
    put_sprt(json, scores);
    put_words(json, scores);
    return g_strconcat(json_end(json), "\n", NULL);
}
