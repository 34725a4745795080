#include "base/json_writer.h"
#include "base/secret.h"
#include "bots/bot/run.h"

#include <stdio.h>
#include <stdlib.h>

static const CliOption options[] = {
    {.name = "strategy",
     .value_name = "STRATEGY",
     .help = "How to choose moves (default: best)",
     .offset = offsetof(BotSettings, strategy),
     .parse = cli_text},
    {.name = "matches",
     .value_name = "N",
     .help = "Play this many matches (default: 1)",
     .offset = offsetof(BotSettings, matches),
     .parse = cli_number,
     .min = 1},
    {.name = "seed",
     .value_name = "N",
     .help = "Make a built-in strategy's choices repeatable",
     .offset = offsetof(BotSettings, seed),
     .parse = cli_number},
    {.name = "turn-time",
     .value_name = "D",
     .help = "The time that the strategy has for one move",
     .offset = offsetof(BotSettings, turn_time_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "log-dir",
     .value_name = "DIR",
     .help = "Keep a command's standard error in DIR/NAME.log",
     .offset = offsetof(BotSettings, log_dir),
     .parse = cli_text},
    {.name = "json",
     .help = "Print the results as one JSON object",
     .offset = offsetof(BotSettings, json),
     .parse = cli_switch},
    {0},
};

static const CliProgram program = {
    .name = "noughts-bot",
    .usage = "[ADDR]",
    .summary = "Plays matches at a host, with a built-in strategy or with your own program.",
    .epilogue = "ADDR is HOST, HOST:PORT or [V6]:PORT (default: 127.0.0.1:7333).\n"
                "STRATEGY is random, easy, best, mcts:SIMULATIONS, exec:COMMAND or "
                "codingame:COMMAND.\n"
                "D is a duration: 250ms, 30s, 5m. See noughts-bot(1).",
    .options = options,
    .shared_options = client_flags,
    .max_words = 1,
};

static void bot_settings_clear(BotSettings *settings)
{
    client_options_clear(&settings->client);
    g_free(settings->strategy);
    g_free(settings->log_dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BotSettings, bot_settings_clear)

static void print_json(const BotReport *report)
{
    g_autoptr(JsonWriter) json = json_begin(NULL);
    tally_put_json(json, &report->tally);
    json_put_int(json, "forfeits", (gint64)report->forfeits);
    json_put_int(json, "overruns", (gint64)report->overruns);
    json_print(json);
}

static void print_sentence(const char *name, const BotReport *report)
{
    const Tally *tally = &report->tally;
    printf("%s played %" G_GUINT64_FORMAT ": won %" G_GUINT64_FORMAT ", lost %" G_GUINT64_FORMAT
           ", tied %" G_GUINT64_FORMAT ".\n",
           name, tally->played, tally->wins, tally->losses, tally->ties);
    if (report->forfeits)
        printf("Matches forfeited: %" G_GUINT64_FORMAT ".\n", report->forfeits);
    if (report->overruns)
        printf("Moves that were late, but within the margin of %d ms: %" G_GUINT64_FORMAT ".\n",
               LIMIT_BOT_MARGIN_MS, report->overruns);
}

int main(int argc, char **argv)
{
    g_auto(BotSettings) settings = {
        .client = client_options_default(),
        .strategy = g_strdup("best"),
        .matches = 1,
        .seed = secret_seed(),
    };
    settings.client.outlasts_host = TRUE;
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);
    g_autoptr(GError) error = NULL;
    if (!client_options_finish(&settings.client, arguments->words[0], &error) ||
        !player_check_strategy(settings.strategy, settings.client.seek.rules, &error))
        return cli_usage_error(&program, "%s", error->message);

    BotReport report = {0};
    gboolean succeeded = bot_run(&settings, &report, &error);
    if (report.was_welcomed && settings.json)
        print_json(&report);
    else if (report.was_welcomed)
        print_sentence(settings.client.name, &report);
    return succeeded ? cli_finish_output(&program, EXIT_SUCCESS)
                     : cli_failure(&program, "%s", error->message);
}
