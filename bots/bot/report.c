#include "bots/bot/report.h"

#include <stdio.h>

static void put_report(JsonWriter *json, const BotReport *report)
{
    tally_put_json(json, &report->tally);
    json_put_int(json, "forfeits", (gint64)report->forfeits);
    json_put_int(json, "overruns", (gint64)report->overruns);
    if (report->rank) {
        json_put_int(json, "rank", report->rank);
        json_put_real(json, "points", report->points, 1);
    }
}

static void print_json(const BotSettings *settings, const GPtrArray *reports)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    if (settings->bots_dir) {
        json_open_array(json, "bots");
        for (guint i = 0; i < reports->len; i++) {
            const BotReport *report = reports->pdata[i];
            json_open_object(json, NULL);
            json_put_text(json, "name", report->name);
            put_report(json, report);
            json_close(json);
        }
        json_close(json);
    } else {
        put_report(json, reports->pdata[0]);
    }
    json_print(json);
}

static void print_sentences(const BotSettings *settings, const BotReport *report)
{
    const Tally *tally = &report->tally;
    if (!settings->bots_dir || !report->outcome) {
        printf("%s played %" G_GUINT64_FORMAT ": won %" G_GUINT64_FORMAT ", lost %" G_GUINT64_FORMAT
               ", tied %" G_GUINT64_FORMAT ".\n",
               report->name, tally->played, tally->wins, tally->losses, tally->ties);
    }
    if (report->forfeits && !settings->bots_dir)
        printf("Matches forfeited: %" G_GUINT64_FORMAT ".\n", report->forfeits);
    if (report->overruns && !settings->bots_dir)
        printf("Moves that were late, but within the margin of %" G_GINT64_FORMAT
               " ms: %" G_GUINT64_FORMAT ".\n",
               settings->programs.margin_ms, report->overruns);
    if (report->outcome)
        puts(report->outcome);
}

static int by_rank(gconstpointer a, gconstpointer b)
{
    return (int)(*(const BotReport *const *)a)->rank - (int)(*(const BotReport *const *)b)->rank;
}

void bot_reports_print(const BotSettings *settings, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        const BotReport *report = bot_run_report(runs->pdata[i]);
        if (report->was_admitted || report->outcome)
            g_ptr_array_add(reports, (gpointer)report);
    }
    g_ptr_array_sort(reports, by_rank);
    if (settings->json && reports->len > 0)
        print_json(settings, reports);
    for (guint i = 0; !settings->json && i < reports->len; i++)
        print_sentences(settings, reports->pdata[i]);
}
