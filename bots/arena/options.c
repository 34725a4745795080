#include "bots/arena/options.h"

#include "base/error.h"
#include "base/secret.h"
#include "base/text.h"
#include "bots/arena/entrants.h"
#include "games/registry.h"
#include "model/cli_match.h"

#include <math.h>
#include <string.h>

#define DEFAULT_MATCHES 100
#define DEFAULT_CONTEST_MATCHES 2
#define DEFAULT_SPRT_MATCHES 100000
#define DEFAULT_OPENING_PLIES 4
#define DEFAULT_SEEDS 1000000000 /* Short enough to type again. */

static gboolean parse_sprt(const CliOption *option, const char *text, void *field, GError **error)
{
    g_autofree char *quoted = text_quote(text, -1);
    if (!g_regex_match_simple("^([-+]?[0-9]*\\.?[0-9]+), ?(?1)$", text, G_REGEX_RAW, 0))
        return fail(error, "%s is not two Elo differences with a comma between, such as 0,20",
                    quoted);
    Sprt *sprt = field;
    sprt->elo0 = g_ascii_strtod(text, NULL);
    sprt->elo1 = g_ascii_strtod(strchr(text, ',') + 1, NULL);
    if (MAX(fabs(sprt->elo0), fabs(sprt->elo1)) > LIMIT_ARENA_SPRT_ELO)
        return fail(error, "in %s, each must be from -%d to %d", quoted, LIMIT_ARENA_SPRT_ELO,
                    LIMIT_ARENA_SPRT_ELO);
    return sprt->elo0 < sprt->elo1 || fail(error, "in %s, ELO0 must be below ELO1", quoted);
}

static gboolean parse_format(const CliOption *option, const char *text, void *field, GError **error)
{
    g_autofree char *quoted = text_quote(text, -1);
    return tournament_format_parse(text, field, NULL) ||
           fail(error, "%s is not a format: choose round-robin, swiss, knockout or gauntlet",
                quoted);
}

static gboolean parse_launcher(const CliOption *option, const char *text, void *field,
                               GError **error)
{
    g_autofree char *command = g_strstrip(g_strdup(text));
    if (!g_shell_parse_argv(command, NULL, NULL, NULL))
        return fail(error, "give a command with matched quotes, such as 'ssh HOST'");
    return cli_text_list(option, command, field, error);
}

static gboolean settle_workers(ArenaOptions *options, GError **error)
{
    guint n_launchers = options->launchers ? g_strv_length(options->launchers) : 0;
    options->workers = options->workers ?: MIN(n_launchers, LIMIT_WORKERS);
    options->worker_timeout_ms = options->worker_timeout_ms ?: LIMIT_WORKER_SILENCE_MS;
    return options->workers >= n_launchers ||
           fail(error, "--workers is too few to use each of the %u launchers", n_launchers);
}

static const CliOption option_table[] = {
    {.name = "game",
     .value_name = "G",
     .help = "The game to play",
     .offset = offsetof(ArenaOptions, schedule.rules),
     .parse = cli_game},
    {.name = "bot",
     .value_name = "NAME=STRATEGY",
     .help = "A bot to enter; give this two or more times",
     .offset = offsetof(ArenaOptions, bot_texts),
     .parse = cli_text_list},
    {.name = "bots",
     .value_name = "DIR",
     .help = "Enter each folder in DIR as a bot, under the folder's name, in a sandbox",
     .offset = offsetof(ArenaOptions, bots_dir),
     .parse = cli_text},
    {.name = "format",
     .value_name = "F",
     .help = "The kind of tournament: round-robin (the default), swiss, knockout or gauntlet",
     .offset = offsetof(ArenaOptions, schedule.format),
     .parse = parse_format},
    {.name = "rounds",
     .value_name = "N",
     .help = "How many rounds a Swiss tournament has (default: as many as a knockout has)",
     .offset = offsetof(ArenaOptions, schedule.rounds),
     .parse = cli_number,
     .min = 1,
     .max = LIMIT_SWISS_ROUNDS},
    {.name = "matches",
     .value_name = "N",
     .help = "How many matches each pair of bots plays (default: 100; 2 with --bots or --format; "
             "100000 with --sprt)",
     .offset = offsetof(ArenaOptions, schedule.matches),
     .parse = cli_number,
     .min = 1,
     .max = LIMIT_ARENA_PAIRING_MATCHES},
    {.name = "turn-time",
     .value_name = "D",
     .help = "The time for one move (default: 5s for exec:, 500ms for best, CodinGame's own for "
             "codingame:)",
     .offset = offsetof(ArenaOptions, schedule.turn_time_ms),
     .parse = cli_duration,
     .min = 1},
    {.name = "clock",
     .value_name = "D+D",
     .help = "Each bot's time for a match, and what each move adds, such as 10s+100ms",
     .offset = offsetof(ArenaOptions, schedule.clock),
     .parse = cli_clock},
    {.name = "set",
     .value_name = "NAME:KEY=VALUE",
     .help = "Give one bot its own dir (working directory), turn-time or clock",
     .offset = offsetof(ArenaOptions, set_texts),
     .parse = cli_text_list},
    PROGRAM_FLAGS(offsetof(ArenaOptions, schedule.programs)),
    {.name = "jobs",
     .value_name = "N",
     .help = "How many matches to play at once (default: 1)",
     .offset = offsetof(ArenaOptions, jobs),
     .parse = cli_number,
     .min = 1,
     .max = LIMIT_ARENA_JOBS},
    {.name = "workers",
     .value_name = "N",
     .help = "Play in this many separate processes (workers), each with --jobs matches at once",
     .offset = offsetof(ArenaOptions, workers),
     .parse = cli_number,
     .min = 1,
     .max = LIMIT_WORKERS},
    {.name = "launcher",
     .value_name = "COMMAND",
     .help = "Start each worker with this command, such as 'srun --unbuffered' or 'ssh HOST'",
     .offset = offsetof(ArenaOptions, launchers),
     .parse = parse_launcher},
    {.name = "worker-timeout",
     .value_name = "D",
     .help = "Replace a worker that is silent for this long (default: 30s)",
     .offset = offsetof(ArenaOptions, worker_timeout_ms),
     .parse = cli_duration,
     .min = SECOND_MS,
     .max = 60 * MINUTE_MS},
    {.name = "seed",
     .value_name = "N",
     .help = "Make the run repeatable (default: random, and shown)",
     .offset = offsetof(ArenaOptions, schedule.seed),
     .parse = cli_number},
    {.name = "opening-plies",
     .value_name = "N",
     .help = "How many random moves each match starts with (default: 4; 0 in tictactoe and eight)",
     .offset = offsetof(ArenaOptions, schedule.opening_plies),
     .parse = cli_number,
     .max = GAME_MAX_MOVES},
    {.name = "openings",
     .value_name = "FILE",
     .help = "Start matches with the moves in this file instead, one opening on each line",
     .offset = offsetof(ArenaOptions, openings_path),
     .parse = cli_text},
    {.name = "sprt",
     .value_name = "ELO0,ELO1",
     .help = "Stop once it is clear whether the first bot's lead, in Elo, is nearer ELO0 or ELO1",
     .offset = offsetof(ArenaOptions, schedule.sprt),
     .parse = parse_sprt},
    {.name = "state-dir",
     .value_name = "DIR",
     .help = "Save each match in this folder, so that the same command can resume the run",
     .offset = offsetof(ArenaOptions, state_dir),
     .parse = cli_text},
    {.name = "log-dir",
     .value_name = "DIR",
     .help = "Keep each program's standard error in DIR/NAME.log",
     .offset = offsetof(ArenaOptions, log_dir),
     .parse = cli_text},
    {.name = "csv",
     .value_name = "FILE",
     .help = "Write every match, with its moves, to this file",
     .offset = offsetof(ArenaOptions, csv_path),
     .parse = cli_text},
    {.name = "standings",
     .value_name = "FILE",
     .help = "Write the standings to this file, as CSV",
     .offset = offsetof(ArenaOptions, standings_path),
     .parse = cli_text},
    {.name = "http",
     .value_name = "ADDR",
     .help = "Serve a web page for spectators, and the API",
     .offset = offsetof(ArenaOptions, http),
     .parse = cli_address},
    {.name = "stay",
     .help = "With --http, go on serving after the verdict, until Ctrl-C",
     .offset = offsetof(ArenaOptions, stays),
     .parse = cli_switch},
    {.name = "json",
     .help = "Print the results as one JSON object",
     .offset = offsetof(ArenaOptions, json),
     .parse = cli_switch},
    {0},
};

const CliProgram arena_program = {
    .name = "noughts-arena",
    .usage = "--game G --bot NAME=STRATEGY --bot NAME=STRATEGY... | --game G --bots DIR",
    .summary = "Plays bots against each other, and says which is stronger.",
    .epilogue =
        "STRATEGY is random, easy, medium, best, mcts:SIMULATIONS, exec:COMMAND, codingame:COMMAND "
        "or gomocup:COMMAND.\n"
        "D is a duration, such as 250ms, 30s or 5m. See noughts-arena(1).\n\n"
        "Is my new bot better?\n"
        "  noughts-arena --game connect4 --bot new=exec:./v2 --bot old=exec:./v1 --sprt 0,20\n\n"
        "Who wins the class's contest?\n"
        "  noughts-arena --game connect4 --bots submissions --http 127.0.0.1 --stay\n",
    .options = option_table,
    .max_words = G_MAXUINT, /* Refused by options_read(), which knows the likely cause. */
};

static gboolean settle_format(ArenaOptions *options, gboolean has_format, GError **error)
{
    Schedule *schedule = &options->schedule;
    if (schedule->rounds && schedule->format != TOURNAMENT_SWISS)
        return fail(error, "--rounds needs --format swiss; in the other formats, the number of "
                           "bots decides the rounds");
    if (schedule->has_sprt && !schedule_has_fixed_plan(schedule))
        return fail(error, "--sprt needs two bots that keep meeting, so it does not go with "
                           "--format swiss or knockout");
    gboolean is_contest = (has_format || options->bots_dir) && !schedule->has_sprt;
    schedule->plays_by_rounds = is_contest && schedule->format != TOURNAMENT_GAUNTLET;
    if (!schedule->matches)
        schedule->matches = schedule->has_sprt ? DEFAULT_SPRT_MATCHES
                            : is_contest       ? DEFAULT_CONTEST_MATCHES
                                               : DEFAULT_MATCHES;
    return TRUE;
}

static gboolean settle_openings(ArenaOptions *options, gboolean were_asked_for, GError **error)
{
    Schedule *schedule = &options->schedule;
    gboolean has_file = options->openings_path != NULL;
    if (has_file && were_asked_for)
        return fail(error, "choose --openings or --opening-plies, not both");
    guint n_takers = 0;
    for (guint i = 0; i < schedule->n_bots; i++) {
        n_takers += schedule->bots[i].takes_openings;
        if ((has_file || schedule->opening_plies > 0) && !schedule->bots[i].takes_openings)
            return fail(error,
                        "%s: %s is a codingame: bot, which cannot be told about an opening; leave "
                        "the option out",
                        has_file ? "--openings" : "--opening-plies", schedule->bots[i].name);
    }
    if (!were_asked_for && !has_file && !schedule->rules->is_solved && n_takers >= 2)
        schedule->opening_plies = DEFAULT_OPENING_PLIES;
    guint64 asked = schedule->opening_plies;
    while (!opening_length_is_playable(schedule->rules, schedule->opening_plies))
        schedule->opening_plies--;
    if (were_asked_for && schedule->opening_plies < asked)
        return fail(error,
                    "--opening-plies: %d random moves leave nothing to play for in %s; choose at "
                    "most %d",
                    (int)asked, schedule->rules->name, (int)schedule->opening_plies);
    return TRUE;
}

gboolean options_read(ArenaOptions *options, int argc, char **argv, GError **error)
{
    *options = (ArenaOptions){
        .schedule = {.seed = secret_seed() % DEFAULT_SEEDS, .programs = PROGRAM_OPTIONS_DEFAULT},
        .jobs = 1,
        .http.port = DEFAULT_HTTP_PORT,
        .notes = g_ptr_array_new_with_free_func(g_free)};
    options->command_line = g_strdupv(argv);
    g_autoptr(CliArguments) arguments = cli_parse(&arena_program, argc, argv, options);
    if (arguments->words[0]) {
        g_autofree char *quoted = text_quote(arguments->words[0], -1);
        return fail(error,
                    "unexpected argument %s: each bot needs its own --bot, and a command with "
                    "spaces needs quotes, as in --bot v1='exec:python3 v1.py'",
                    quoted);
    }
    Schedule *schedule = &options->schedule;
    schedule->has_sprt = cli_was_given(arguments, "sprt");
    options->has_seed = cli_was_given(arguments, "seed");
    options->has_http = cli_was_given(arguments, "http");
    if (!schedule->rules)
        return fail(error, "--game is needed: choose from %s", games_choices());
    if (!settle_workers(options, error))
        return FALSE;
    if (options->stays && !options->has_http)
        return fail(error, "--stay needs --http");
    return settle_format(options, cli_was_given(arguments, "format"), error) &&
           program_options_finish(&schedule->programs, options->bots_dir != NULL, error) &&
           entrants_read(options, error) &&
           settle_openings(options, cli_was_given(arguments, "opening-plies"), error);
}

const char *options_resume_hint(const ArenaOptions *options)
{
    return options->state_dir ? "run the same command to resume"
                              : "with --state-dir, a run can be resumed";
}

void options_clear(ArenaOptions *options)
{
    g_free(options->state_dir);
    g_free(options->log_dir);
    g_strfreev(options->launchers);
    g_strfreev(options->command_line);
    g_free(options->csv_path);
    g_free(options->standings_path);
    g_free(options->openings_path);
    g_free(options->bots_dir);
    g_strfreev(options->bot_texts);
    g_strfreev(options->set_texts);
    g_clear_pointer(&options->notes, g_ptr_array_unref);
    g_clear_pointer(&options->submissions, g_ptr_array_unref);
    g_clear_pointer(&options->schedule.openings, g_ptr_array_unref);
}
