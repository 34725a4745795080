#include "base/error.h"
#include "base/secret.h"
#include "base/stop_signals.h"
#include "bots/bot/report.h"
#include "bots/player/submissions.h"
#include "net/socket.h"

#include <stdio.h>
#include <stdlib.h>

static const CliOption options[] = {
    {.name = "strategy",
     .value_name = "STRATEGY",
     .help = "How to choose moves (default: best)",
     .offset = offsetof(BotSettings, strategy),
     .parse = cli_text},
    {.name = "bots",
     .value_name = "DIR",
     .help = "With --tournament: enter each folder in DIR as a bot, under the folder's name",
     .offset = offsetof(BotSettings, bots_dir),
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
     .help = "How long the bot may take over one move",
     .offset = offsetof(BotSettings, turn_time_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "log-dir",
     .value_name = "DIR",
     .help = "Keep your program's standard error in DIR/NAME.log",
     .offset = offsetof(BotSettings, log_dir),
     .parse = cli_text},
    PROGRAM_FLAGS(offsetof(BotSettings, programs)),
    {.name = "json",
     .help = "Print the results as one JSON object",
     .offset = offsetof(BotSettings, json),
     .parse = cli_switch},
    {0},
};

static const CliProgram program = {
    .name = "noughts-bot",
    .usage = "[ADDR]",
    .summary =
        "Connects a bot to a Noughts server. The bot is a built-in strategy or your own program.",
    .epilogue =
        "ADDR is HOST, HOST:PORT or [V6]:PORT (default: 127.0.0.1:7333); tls://ADDR encrypts.\n"
        "STRATEGY is random, easy, medium, best, mcts:SIMULATIONS, exec:COMMAND, codingame:COMMAND "
        "or gomocup:COMMAND.\n"
        "D is a duration, such as 250ms, 30s or 5m. See noughts-bot(1).",
    .options = options,
    .shared_options = client_flags,
    .max_words = 1,
};

static void bot_settings_clear(BotSettings *settings)
{
    client_options_clear(&settings->client);
    g_free(settings->strategy);
    g_free(settings->bots_dir);
    g_free(settings->log_dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BotSettings, bot_settings_clear)

static gboolean check_flags(BotSettings *settings, const CliArguments *arguments, GError **error)
{
    gboolean has_tournament = *settings->client.tournament != '\0';
    if (has_tournament && cli_was_given(arguments, "matches"))
        return fail(error,
                    "--matches does not go with --tournament, which decides how many there are");
    if (settings->bots_dir && !has_tournament)
        return fail(error,
                    "--bots enters its folders in a tournament: name that with --tournament");
    static const char *const of_one_bot[] = {"name", "strategy", "token-file"};
    for (size_t i = 0; settings->bots_dir && i < G_N_ELEMENTS(of_one_bot); i++) {
        if (cli_was_given(arguments, of_one_bot[i]))
            return fail(
                error, "--%s does not go with --bots, where each folder is a bot with its own name",
                of_one_bot[i]);
    }
    return client_options_finish(&settings->client, arguments->words[0], error) &&
           program_options_finish(&settings->programs, settings->bots_dir != NULL, error) &&
           player_check_strategy(settings->strategy, settings->client.seek.rules, error);
}

static gboolean add_run(BotContext *context, const ClientOptions *client, const char *strategy,
                        GPtrArray *runs, GError **error)
{
    BotRun *run = bot_run_new(context, client, strategy, error);
    if (run)
        g_ptr_array_add(runs, run);
    return run != NULL;
}

static gboolean add_runs(BotContext *context, GPtrArray *runs, GError **error)
{
    const BotSettings *settings = context->settings;
    if (!settings->bots_dir)
        return add_run(context, &settings->client, settings->strategy, runs, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) submissions = submissions_list(settings->bots_dir, notes, error);
    for (guint i = 0; i < notes->len; i++)
        fprintf(stderr, "%s: %s\n", program.name, (const char *)notes->pdata[i]);
    for (guint i = 0; submissions && i < submissions->len; i++) {
        const Submission *submission = submissions->pdata[i];
        ClientOptions client = settings->client;
        g_strlcpy(client.name, submission->name, sizeof client.name);
        if (!add_run(context, &client, submission->strategy, runs, error))
            return FALSE;
    }
    return submissions != NULL;
}

typedef struct {
    GPtrArray *runs;
    guint n_signals;
} Interruption;

/* The first signal says goodbye to the host, and the second does not wait for that. */
static gboolean on_signal(void *data)
{
    Interruption *interruption = data;
    interruption->n_signals++;
    for (guint i = 0; i < interruption->runs->len; i++)
        bot_run_interrupt(interruption->runs->pdata[i]);
    return G_SOURCE_CONTINUE;
}

static gboolean play(BotContext *context, GPtrArray *runs, GError **error)
{
    for (guint i = 0; i < runs->len; i++) {
        if (!bot_run_start(runs->pdata[i], error))
            return FALSE;
    }
    Interruption interruption = {.runs = runs};
    StopSignals stop_signals = stop_signals_catch(on_signal, &interruption);
    while (context->n_running > 0 && interruption.n_signals < 2)
        g_main_context_iteration(NULL, TRUE);
    stop_signals_release(&stop_signals);
    return TRUE;
}

static int run_all(const BotSettings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Reactor) reactor = reactor_new(NULL, &error);
    g_autoptr(Programs) programs = reactor ? programs_new(&settings->programs, &error) : NULL;
    if (!programs)
        return cli_failure(&program, "%s", error->message);
    g_autoptr(SearchPool) searches = search_pool_new_for_bots();
    BotContext context = {
        .settings = settings, .reactor = reactor, .searches = searches, .programs = programs};
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)bot_run_free);
    if (!add_runs(&context, runs, &error) || !play(&context, runs, &error))
        return cli_failure(&program, "%s", error->message);

    bot_reports_print(settings, runs);
    int status = EXIT_SUCCESS;
    for (guint i = 0; i < runs->len; i++) {
        const BotReport *report = bot_run_report(runs->pdata[i]);
        if (report->failure && settings->bots_dir)
            status = cli_failure(&program, "%s: %s", report->name, report->failure);
        else if (report->failure)
            status = cli_failure(&program, "%s", report->failure);
    }
    return cli_finish_output(&program, status);
}

int main(int argc, char **argv)
{
    g_auto(BotSettings) settings = {
        .client = client_options_default(),
        .programs = PROGRAM_OPTIONS_DEFAULT,
        .strategy = g_strdup("best"),
        .matches = 1,
        .seed = secret_seed(),
    };
    settings.client.outlasts_host = TRUE;
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &settings);
    g_autoptr(GError) error = NULL;
    if (!check_flags(&settings, arguments, &error))
        return cli_usage_error(&program, "%s", error->message);
    if (settings.bots_dir)
        socket_raise_descriptor_limit();
    return run_all(&settings);
}
