/* noughtsctl: the operator's commands for a noughtsd and its state. */
#include "base/cli.h"
#include "base/text.h"
#include "daemon/state_dir.h"
#include "model/cli_match.h"
#include "tools/ctl/ctl.h"
#include "tools/ctl/find_state.h"
#include "tools/ctl/local_time.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static gboolean parse_time(const CliOption *option, const char *text, void *field, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    GDateTime **time = field;
    g_clear_pointer(time, g_date_time_unref);
    *time = local_time_parse(text, g_str_equal(option->name, "until") ? DAY_END : DAY_START, now,
                             error);
    return *time != NULL;
}

static const CliOption options[] = {
    {.name = "state-dir",
     .value_name = "DIR",
     .help =
         "The folder of the server's database (default: your own server's, or else the system's)",
     .offset = offsetof(Invocation, state_dir),
     .parse = cli_text},
    {.name = "json",
     .help = "Print one JSON object",
     .offset = offsetof(Invocation, json),
     .parse = cli_switch},
    {.name = "timeout",
     .value_name = "D",
     .help = "With drain: wait at most this long, then save unfinished matches and exit",
     .offset = offsetof(Invocation, timeout_ms),
     .parse = cli_duration},
    {.name = "cancel",
     .help = "With drain: call it off, so that matches start again",
     .offset = offsetof(Invocation, cancel),
     .parse = cli_switch},
    {.name = "id",
     .value_name = "COLUMN",
     .help = "With import: the column of the students' ids (default: logins, or else e-mails)",
     .offset = offsetof(Invocation, id_column),
     .parse = cli_text},
    {.name = "display",
     .value_name = "COLUMN",
     .help = "With import: the column of the students' real names",
     .offset = offsetof(Invocation, display_column),
     .parse = cli_text},
    {.name = "encoding",
     .value_name = "NAME",
     .help = "With import: the file's encoding, if it is not UTF-8",
     .offset = offsetof(Invocation, encoding),
     .parse = cli_text},
    {.name = "since",
     .value_name = "T",
     .help = "With grades: ignore what was played before this date or time",
     .offset = offsetof(Invocation, since),
     .parse = parse_time},
    {.name = "until",
     .value_name = "T",
     .help = "With grades: the deadline; a date alone means the end of that day",
     .offset = offsetof(Invocation, until),
     .parse = parse_time},
    {.name = "game",
     .value_name = "G",
     .help = "With create: the tournament's game",
     .offset = offsetof(Invocation, tournament.game),
     .parse = cli_game},
    {.name = "format",
     .value_name = "FORMAT",
     .help = "With create: round-robin, swiss or knockout",
     .offset = offsetof(Invocation, tournament.format),
     .parse = ctl_parse_format},
    {.name = "rounds",
     .value_name = "N",
     .help = "With create: how many rounds a Swiss has (default: enough to find a winner)",
     .offset = offsetof(Invocation, tournament.n_rounds),
     .parse = cli_number,
     .min = 1,
     .max = LIMIT_SWISS_ROUNDS},
    {.name = "matches",
     .value_name = "N",
     .help = "With create: how many matches each pair plays, starting in turn (default: 2)",
     .offset = offsetof(Invocation, tournament.matches),
     .parse = cli_number,
     .min = 1,
     .max = G_MAXINT},
    {.name = "clock",
     .value_name = "D+D",
     .help = "With create: each player's time for a match + the time that a move adds",
     .offset = offsetof(Invocation, tournament.clock),
     .parse = cli_clock},
    {.name = "no-show",
     .value_name = "D",
     .help = "With create: how long a round waits for an absent entrant (default: 1m)",
     .offset = offsetof(Invocation, tournament.no_show_ms),
     .parse = cli_duration},
    {.name = "pace",
     .value_name = "D",
     .help = "With create: the shortest time between moves, so that spectators can follow",
     .offset = offsetof(Invocation, tournament.pace_ms),
     .parse = cli_duration},
    {0},
};

static const CliProgram program = {
    .name = "noughtsctl",
    .usage = "COMMAND",
    .summary =
        "Manages the Noughts server, noughtsd, and its database.\n\n"
        "Commands:\n"
        "  status                    Show the server's health, its totals and who is online\n"
        "  player add [NAME...]      Register names, and print a token (password) for each\n"
        "  player import FILE        Register a class list, and print each student's lab code\n"
        "  player reissue [NAME...]  Replace a lost token and lab code; results are kept\n"
        "  player remove [NAME...]   Let anyone use these registered names again\n"
        "  player list               List the registered names\n"
        "  grades                    Print which students have completed the lab, as CSV\n"
        "  tournament create NAME    Open a tournament; needs --game and --format\n"
        "  tournament start NAME     Stop taking entries, and play the rounds\n"
        "  tournament cancel NAME    End a tournament without a winner\n"
        "  tournament show NAME      Show the standings and the current round\n"
        "  tournament list           List the tournaments\n"
        "  kick NAME                 Disconnect a player\n"
        "  ban NAME|ADDRESS          Disconnect a player or an address, and keep them out\n"
        "  unban NAME|ADDRESS        Lift a ban\n"
        "  bans                      List the bans\n"
        "  drain                     Start no more matches, and exit when the current ones end\n"
        "  backup FILE               Copy the database to a new file, even during play\n"
        "  restore FILE              Check a backup, and replace the database with it\n"
        "  verify                    Check every saved match, total and rating",
    .epilogue = "Without a NAME, add, reissue and remove read names from standard input.\n"
                "Only status, kick, drain and changes to a tournament need a running server.\n"
                "See noughtsctl(1).",
    .options = options,
    .max_words = G_MAXUINT,
};

typedef struct {
    const char *name;
    gboolean (*run)(const Invocation *invocation, GError **error);
    const char *argument; /* The one that it needs, or NULL. */
    gboolean takes_names;
} Command;

static const Command commands[] = {
    {.name = "status", .run = ctl_status},
    {.name = "player add", .run = ctl_player_add, .takes_names = TRUE},
    {.name = "player import", .run = ctl_player_import, .argument = "FILE"},
    {.name = "player reissue", .run = ctl_player_reissue, .takes_names = TRUE},
    {.name = "player remove", .run = ctl_player_remove, .takes_names = TRUE},
    {.name = "player list", .run = ctl_player_list},
    {.name = "grades", .run = ctl_grades},
    {.name = "tournament create", .run = ctl_tournament_create, .argument = "NAME"},
    {.name = "tournament start", .run = ctl_tournament_start, .argument = "NAME"},
    {.name = "tournament cancel", .run = ctl_tournament_cancel, .argument = "NAME"},
    {.name = "tournament show", .run = ctl_tournament_show, .argument = "NAME"},
    {.name = "tournament list", .run = ctl_tournament_list},
    {.name = "kick", .run = ctl_kick, .argument = "NAME"},
    {.name = "ban", .run = ctl_ban, .argument = "NAME or ADDRESS"},
    {.name = "unban", .run = ctl_unban, .argument = "NAME or ADDRESS"},
    {.name = "bans", .run = ctl_bans},
    {.name = "drain", .run = ctl_drain},
    {.name = "backup", .run = ctl_backup, .argument = "FILE"},
    {.name = "restore", .run = ctl_restore, .argument = "FILE"},
    {.name = "verify", .run = ctl_verify},
};

/* Or NULL, after a usage error. */
static const Command *find_command(const char *name)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_ascii_strcasecmp(name, commands[i].name) == 0)
            return &commands[i];
        names[i] = commands[i].name;
    }
    g_autofree char *quoted = text_quote(name, -1);
    const char *similar = text_similar(name, names);
    if (similar)
        cli_usage_error(&program, "unknown command %s; the nearest is \"%s\"", quoted, similar);
    else
        cli_usage_error(&program, "unknown command %s", quoted);
    return NULL;
}

static char *default_state_dir(void)
{
    g_autofree char *own = state_dir_default();
    gboolean is_chosen = g_getenv("STATE_DIRECTORY") || g_getenv("XDG_STATE_HOME");
    return g_strdup(is_chosen ? own : find_state(own, SYSTEM_STATE_DIR, geteuid() == 0));
}

/* The first of the flags of tournament create that was given, or NULL. */
static const char *find_tournament_flag(const CliArguments *given)
{
    for (const CliOption *option = options; option->name; option++) {
        if (option->offset >= offsetof(Invocation, tournament) &&
            cli_was_given(given, option->name))
            return option->name;
    }
    return NULL;
}

static int run(Invocation *invocation, const CliArguments *given)
{
    char **words = given->words;
    if (!words[0])
        return cli_usage_error(&program, "name a command, such as status");
    if (invocation->state_dir && !*invocation->state_dir)
        return cli_usage_error(&program, "--state-dir: the directory's name is empty");
    gboolean is_tournament = g_ascii_strcasecmp(words[0], "tournament") == 0;
    gboolean is_two_words = is_tournament || g_ascii_strcasecmp(words[0], "player") == 0;
    if (is_tournament && !words[1])
        return cli_usage_error(&program, "tournament needs create, start, cancel, show or list");
    if (is_two_words && !words[1])
        return cli_usage_error(&program, "player needs add, import, reissue, remove or list");
    g_autofree char *name = g_strjoin(" ", words[0], is_two_words ? words[1] : NULL, NULL);
    const Command *command = find_command(name);
    if (!command)
        return EXIT_USAGE;
    char **arguments = words + 1 + is_two_words;
    if (command->argument && (g_strv_length(arguments) != 1 || !*arguments[0]))
        return cli_usage_error(&program, "%s needs one %s", command->name, command->argument);
    if (!command->argument && !command->takes_names && arguments[0])
        return cli_usage_error(&program, "%s takes no arguments", command->name);
    if ((invocation->cancel || invocation->timeout_ms >= 0) && command->run != ctl_drain)
        return cli_usage_error(&program, "--timeout and --cancel go only with drain");
    if (invocation->cancel && invocation->timeout_ms >= 0)
        return cli_usage_error(&program, "drain takes --timeout or --cancel, not both");
    if ((invocation->id_column || invocation->display_column || invocation->encoding) &&
        command->run != ctl_player_import)
        return cli_usage_error(&program,
                               "--id, --display and --encoding go only with player import");
    if ((invocation->since || invocation->until) && command->run != ctl_grades)
        return cli_usage_error(&program, "--since and --until go only with grades");
    gboolean is_create = command->run == ctl_tournament_create;
    if (!is_create && find_tournament_flag(given))
        return cli_usage_error(&program, "--%s goes only with tournament create",
                               find_tournament_flag(given));
    if (is_create && (!invocation->tournament.game || !invocation->tournament.format))
        return cli_usage_error(
            &program,
            "tournament create needs --game and --format, as in --game connect4 --format swiss");

    invocation->state_dir = invocation->state_dir ?: default_state_dir();
    invocation->arguments = arguments;
    g_autoptr(GError) error = NULL;
    if (!command->run(invocation, &error))
        return cli_failure(&program, "%s", error->message);
    return cli_finish_output(&program, EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* A failed write can be reported, and cleaned up after. */
    Invocation invocation = {.timeout_ms = -1,
                             .tournament = {.matches = 2, .no_show_ms = 60 * SECOND_MS}};
    g_autoptr(CliArguments) arguments = cli_parse(&program, argc, argv, &invocation);
    int status = run(&invocation, arguments);
    g_free(invocation.state_dir);
    g_free(invocation.id_column);
    g_free(invocation.display_column);
    g_free(invocation.encoding);
    g_clear_pointer(&invocation.since, g_date_time_unref);
    g_clear_pointer(&invocation.until, g_date_time_unref);
    return status;
}
